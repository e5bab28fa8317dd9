/** The sandbox on another engine. It is bundled in front of the game, and uses no Node API. */

import type { LoadRequest, PlayRequest } from '../../protocol/messages.ts';
import { type BatchPosition, POSITION, readBatchPosition } from '../../protocol/position.ts';
import { CellWriter } from '../../state/cell-writer.ts';
import { specialise } from '../../state/fast/specialise.ts';
import { UNPATCHED } from '../player/loaded-game.ts';
import { Sandbox } from '../sandbox.ts';

declare const helioHeartbeat: (position: BatchPosition) => void;
declare const helioImportGame: () => Promise<{ default?: unknown }>;

const HEARTBEAT_MS = 100;
const position = new Int32Array(POSITION.words);
const realNow = Date.now;
let lastHeartbeatMs = 0;

const sandbox = new Sandbox({
  ...UNPATCHED,
  position,
  accelerator: specialise(new CellWriter()),
  async importGame() {
    // Both ends are reported at once, since silence during an import is no hang of the game.
    helioHeartbeat(readBatchPosition(position));
    const exported = await helioImportGame();
    lastHeartbeatMs = 0;
    return exported;
  },
  heartbeat() {
    const nowMs = realNow();
    if (nowMs - lastHeartbeatMs < HEARTBEAT_MS && position[POSITION.hangMs] === 0) return;
    lastHeartbeatMs = nowMs;
    helioHeartbeat(readBatchPosition(position));
  },
});

Reflect.set(globalThis, 'helioHandle', (request: LoadRequest | PlayRequest) => {
  lastHeartbeatMs = 0;
  return request.type === 'load' ? sandbox.load(request) : sandbox.play(request);
});
