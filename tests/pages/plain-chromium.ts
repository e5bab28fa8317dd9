// A Chromium with nothing of ours in its page, played by the browser's own input.
import { once } from 'node:events';
import { createServer } from 'node:net';
import { onTestFinished } from 'vitest';
import { KEYS } from '../../src/contract/page-keys.ts';
import { startBrowser } from '../../src/node/engines/browsers.ts';
import { findEngine } from '../../src/node/engines/find.ts';
import { DevTools } from '../../src/node/page/devtools.ts';

/** The commands by which `input` differs from `last`. */
function* commandsFor(input, last, mouse) {
  const key = (type, code) => {
    const { key, keyCode } = KEYS.get(code);
    const text = type === 'keyDown' && (key === 'Enter' ? '\r' : key.length === 1 && key);
    return ['KeyEvent', { type, code, key, windowsVirtualKeyCode: keyCode, ...(text && { text }) }];
  };
  const keysOf = (one) => Object.keys(one).filter((code) => KEYS.has(code));
  const button = (type, buttons) => [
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

/** Gives a function that plays inputs in a new tab with this markup, and gives the page's `log`. */
export async function startPlainChromium() {
  const deadEnd = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  await once(deadEnd, 'listening');
  const { child, exited, stop } = await startBrowser({
    ...{ browser: 'chromium', file: (await findEngine('chromium')).path, env: process.env },
    proxyPort: deadEnd.address().port,
    args: ['--headless', '--remote-debugging-pipe', '--no-startup-window', '--hide-scrollbars'],
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  onTestFinished(() => stop().finally(() => deadEnd.close()));
  const devTools = new DevTools(child, exited.then(String));
  return async (html, inputs) => {
    const { targetId } = await devTools.ask('Target.createTarget', { url: 'about:blank' });
    const { sessionId } = await devTools.ask('Target.attachToTarget', { targetId, flatten: true });
    const ask = (method, params) => devTools.ask(method, params, sessionId);
    const evaluate = (expression) => ask('Runtime.evaluate', { expression, awaitPromise: true });
    const passFrames = () =>
      evaluate('new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))');
    await ask('Emulation.setDeviceMetricsOverride', {
      width: 1024,
      height: 768,
      deviceScaleFactor: 1,
      mobile: false,
    });
    await ask('Emulation.setFocusEmulationEnabled', { enabled: true });
    await ask('Page.setDocumentContent', { frameId: targetId, html });
    await passFrames();
    const mouse = { x: 0, y: 0 };
    for (const [at, input] of inputs.entries()) {
      for (const [name, params] of commandsFor(input, inputs[at - 1] ?? {}, mouse))
        await ask(`Input.dispatch${name}`, params);
      await passFrames();
    }
    const { result } = await evaluate("log.join(' ')");
    await devTools.ask('Target.closeTarget', { targetId });
    return result.value;
  };
}
