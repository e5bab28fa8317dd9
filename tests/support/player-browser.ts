// A Chromium with nothing of ours in its page, played in real time by the browser's own input.
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import mime from 'mime';
import type { PageInput } from '../../src/contract/page.ts';
import { KEYS, type Key } from '../../src/contract/page-keys.ts';
import { startBrowser } from '../../src/node/engines/browsers.ts';
import { findEngine } from '../../src/node/engines/find.ts';
import { DevTools } from '../../src/node/page/devtools.ts';

/** The commands by which `input` differs from `last`. */
function* commandsFor(
  input: PageInput,
  last: PageInput,
  mouse: { x: number; y: number },
): Generator<[string, object]> {
  const key = (type: string, code: string): [string, object] => {
    const { key, keyCode } = KEYS.get(code) as Key;
    const text = type === 'keyDown' && (key === 'Enter' ? '\r' : key.length === 1 && key);
    return ['KeyEvent', { type, code, key, windowsVirtualKeyCode: keyCode, ...(text && { text }) }];
  };
  const keysOf = (one: PageInput) => Object.keys(one).filter((code) => KEYS.has(code));
  const button = (type: string, buttons: number): [string, object] => [
    'MouseEvent',
    { type, ...mouse, button: 'left', buttons, clickCount: 1 },
  ];
  for (const code of keysOf(last).sort()) if (!input[code]) yield key('keyUp', code);
  for (const code of keysOf(input).sort()) if (!last[code]) yield key('keyDown', code);
  if (last.down && !input.down) yield button('mouseReleased', 0);
  const [x, y] = input.touch ?? [];
  if (input.touch)
    yield ['TouchEvent', { type: last.touch ? 'touchMove' : 'touchStart', touchPoints: [{ x, y }] }];
  else if (last.touch) yield ['TouchEvent', { type: 'touchEnd', touchPoints: [] }];
  if (input.pointer) {
    [mouse.x, mouse.y] = input.pointer;
    const held = last.down && input.down && { button: 'left', buttons: 1 };
    yield ['MouseEvent', { type: 'mouseMoved', ...mouse, ...held }];
  }
  if (input.down && !last.down) yield button('mousePressed', 1);
  if (input.wheel) yield ['MouseEvent', { type: 'mouseWheel', ...mouse, deltaX: 0, deltaY: input.wheel }];
}

/** Serves a folder on the loopback address. The browser's proxy too, since it forwards nothing. */
export async function serveFolder(folder: string) {
  const server = createServer(({ url = '' }, response) => {
    const file = join(folder, decodeURI(url.replace(/\?.*/, '')));
    readFile(file).then(
      (bytes) => response.writeHead(200, { 'content-type': mime.getType(file) ?? '' }).end(bytes),
      () => response.writeHead(404).end(),
    );
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return { port, url: `http://127.0.0.1:${port}/`, stop: () => server.close().closeAllConnections() };
}

async function openTab(devTools: DevTools) {
  const { targetId } = await devTools.ask<{ targetId: string }>('Target.createTarget', {
    url: 'about:blank',
  });
  const { sessionId } = await devTools.ask<{ sessionId: string }>('Target.attachToTarget', {
    targetId,
    flatten: true,
  });
  const ask = <Result>(method: string, params?: object) => devTools.ask<Result>(method, params, sessionId);
  const evaluate = async (expression: string) =>
    (
      await ask<{ result: { value: unknown } }>('Runtime.evaluate', {
        expression,
        awaitPromise: true,
        returnByValue: true,
      })
    ).result.value;
  await ask('Emulation.setDeviceMetricsOverride', {
    width: 1024,
    height: 768,
    deviceScaleFactor: 1,
    mobile: false,
  });
  await ask('Emulation.setFocusEmulationEnabled', { enabled: true });
  const mouse = { x: 0, y: 0 };
  let last: PageInput = {};
  return {
    ask,
    evaluate,
    setMarkup: (html: string) => ask('Page.setDocumentContent', { frameId: targetId, html }),
    /** Resolves when the page has loaded. */
    async go(url: string, firstScript = '') {
      await ask('Page.enable');
      await ask('Page.addScriptToEvaluateOnNewDocument', { source: firstScript });
      const loaded = new Promise<void>((resolve) =>
        devTools.listen(sessionId, (method) => method === 'Page.loadEventFired' && resolve()),
      );
      await ask('Page.navigate', { url });
      await loaded;
    },
    /** `wait` is what comes after each input: so many milliseconds, or a function. */
    async play(inputs: readonly PageInput[], wait: number | (() => Promise<unknown>)) {
      for (const input of inputs) {
        for (const [name, params] of commandsFor(input, last, mouse))
          await ask(`Input.dispatch${name}`, params);
        last = input;
        await (typeof wait === 'number' ? delay(wait) : wait());
      }
    },
    close: () => devTools.ask('Target.closeTarget', { targetId }),
  };
}

export async function startPlayersBrowser() {
  const deadEnd = createServer((request) => request.destroy()).listen(0, '127.0.0.1');
  await once(deadEnd, 'listening');
  const status = await findEngine('chromium');
  if (!status.found) throw new Error(status.howToGet);
  const { child, exited, stop } = await startBrowser({
    ...{ browser: 'chromium', file: status.path as string, env: process.env },
    proxyPort: (deadEnd.address() as AddressInfo).port,
    args: [
      '--headless',
      '--remote-debugging-pipe',
      '--no-startup-window',
      '--hide-scrollbars',
      '--enable-unsafe-swiftshader',
    ],
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const devTools = new DevTools(child, exited.then(String));
  return { openTab: () => openTab(devTools), stop: () => stop().finally(() => deadEnd.close()) };
}
