/** The sandbox of a page. It runs in the window around the game's frame, and may be loaded again and again. */

import type { Page } from '../../contract/page.ts';
import { PEEK_GLOBAL } from '../../protocol/counters.ts';
import { AS_PLAYED } from '../../protocol/holding.ts';
import type { Message, Request } from '../../protocol/messages.ts';
import { DEFINITION_PATH, type PageSetup } from '../../protocol/page.ts';
import { type BatchPosition, HOOK_CODES, POSITION, readBatchPosition } from '../../protocol/position.ts';
import { Coverage } from '../coverage.ts';
import { answerExploreRequest } from '../explore/requests.ts';
import { playRequest } from '../sandbox.ts';
import { PageSandbox } from './page-sandbox.ts';

declare const helioHeartbeat: (position: BatchPosition, newBlocks?: number[]) => void;
declare const helioImportGame: () => Promise<{ default: Page<unknown> }>;

const HEARTBEAT_MS = 250;
const position = new Int32Array(POSITION.words);
const warned = new Set<string>();
let lastHeartbeatMs = 0;
let sandbox: PageSandbox;
/** Of a request to play. What an explorer runs is not counted. */
let reported: Coverage | undefined;
let cold: { definition: Page<unknown>; page: PageSetup } | undefined;

function heartbeat(): void {
  const nowMs = performance.now();
  if (nowMs - lastHeartbeatMs < HEARTBEAT_MS && position[POSITION.hangMs] === 0) return;
  lastHeartbeatMs = nowMs;
  helioHeartbeat(readBatchPosition(position), reported?.takeNew());
}

function warn(text: string): void {
  if (warned.size === warned.add(text).size) return;
  const request = new XMLHttpRequest();
  request.open('POST', new URL('warning', import.meta.url), false);
  request.send(text);
}

async function importDefinition({ hasDefinition, path }: PageSetup): Promise<Page<unknown>> {
  if (!hasDefinition) return { name: path, page: path };
  await import(DEFINITION_PATH);
  return (await helioImportGame()).default;
}

/**
 * A font or an image that is cached is there at once, and one that is not is there a moment later, which a page that
 * measures its layout can see. So a tab loads its page once before any world counts.
 */
async function warmUp({ definition, page }: NonNullable<typeof cold>, counts: boolean): Promise<void> {
  cold = undefined;
  const request = { type: 'load', page, holding: AS_PLAYED } as const;
  const unseen = new PageSandbox(definition, request, { position: position.slice(), heartbeat, warn });
  if (counts) reported = new Coverage(unseen.coverage.hits);
  await unseen.findControls(page.hangsEarly ? 0 : undefined);
}

async function handle(request: Request): Promise<unknown> {
  reported = undefined;
  if (cold && ['play', 'explore', 'survey', 'shortcut'].includes(request.type))
    await warmUp(cold, request.type === 'play');
  switch (request.type) {
    case 'load': {
      const page = request.page as PageSetup;
      const definition = await importDefinition(page);
      if (sandbox) sandbox.close();
      else cold = { definition, page };
      position.fill(0);
      position[POSITION.hook] = HOOK_CODES.create;
      sandbox = new PageSandbox(definition, { ...request, page }, { position, heartbeat, warn });
      return sandbox.loaded;
    }
    case 'play':
      reported = new Coverage(sandbox.coverage.hits);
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

// A definition is instrumented as any module is, so its closures look for this.
Reflect.set(globalThis, PEEK_GLOBAL, undefined);
document.body.style.margin = '0';
document.head.append(
  Object.assign(document.createElement('style'), {
    textContent: 'iframe:not([hidden]) { display: block; border: 0 }',
  }),
);
// For the debugger to call, once it has stopped a page that hangs.
Reflect.set(
  globalThis,
  'helioLastHeartbeat',
  (): Message => ({
    type: 'heartbeat',
    position: readBatchPosition(position),
    newBlocks: reported?.takeNew(),
  }),
);
Reflect.set(globalThis, 'helioHandle', (request: Request) => {
  lastHeartbeatMs = performance.now();
  return handle(request);
});
