/** The sandbox of a page. It runs in the window around the game's frame, and may be loaded again and again. */

import type { Page } from '../../contract/page.ts';
import type { Request } from '../../protocol/messages.ts';
import { DEFINITION_PATH, type PageSetup } from '../../protocol/page.ts';
import { type BatchPosition, POSITION, readBatchPosition } from '../../protocol/position.ts';
import { answerExploreRequest } from '../explore/requests.ts';
import { playRequest } from '../sandbox.ts';
import { PageSandbox } from './page-sandbox.ts';

declare const helioHeartbeat: (position: BatchPosition) => void;
declare const helioImportGame: () => Promise<{ default: Page<unknown> }>;

const HEARTBEAT_MS = 250;
const position = new Int32Array(POSITION.words);
const warned = new Set<string>();
let lastHeartbeatMs = 0;
let sandbox: PageSandbox;

function heartbeat(): void {
  const nowMs = performance.now();
  if (nowMs - lastHeartbeatMs < HEARTBEAT_MS && position[POSITION.hangMs] === 0) return;
  lastHeartbeatMs = nowMs;
  helioHeartbeat(readBatchPosition(position));
}

function warn(text: string): void {
  if (warned.size === warned.add(text).size) return;
  const request = new XMLHttpRequest();
  request.open('POST', new URL('warning', import.meta.url), false);
  request.send(text);
}

async function importDefinition({ hasDefinition, path }: PageSetup): Promise<Page<unknown>> {
  if (!hasDefinition) return { name: path, page: path };
  const module = DEFINITION_PATH;
  await import(module);
  return (await helioImportGame()).default;
}

async function handle(request: Request): Promise<unknown> {
  switch (request.type) {
    case 'load': {
      const page = request.page as PageSetup;
      sandbox?.close();
      position.fill(0);
      sandbox = new PageSandbox(
        await importDefinition(page),
        { ...request, page },
        { position, heartbeat, warn },
      );
      return sandbox.loaded;
    }
    case 'play':
      return playRequest(sandbox.game, sandbox.coverage, request);
    case 'explore':
    case 'survey':
    case 'shortcut':
      return answerExploreRequest(sandbox.game, request);
    case 'controls':
      return sandbox.findControls();
    default:
      return new Intl.DateTimeFormat().resolvedOptions();
  }
}

document.body.style.margin = '0';
document.head.append(
  Object.assign(document.createElement('style'), { textContent: 'iframe { display: block; border: 0 }' }),
);
Reflect.set(globalThis, 'helioHandle', (request: Request) => {
  lastHeartbeatMs = performance.now();
  return handle(request);
});
