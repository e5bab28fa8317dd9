import { expect, test } from 'vitest';
import { engineOrSkip } from '../engines/available.ts';
import { checkFile } from '../verifier/project.ts';
import { loggingPage, logOf, needChromium, withPage } from './pages.ts';

needChromium();

const BODY = `<style>.fades { transition: opacity 90ms linear } p:focus { opacity: 0 } @keyframes blush { to { color: red } }</style>
  <dialog id="box"><form method="dialog"><button id="ok">OK</button></form></dialog><details id="more"></details>
  <input id="field" value="abc" autofocus>`;

const FILES = {
  'a.json': '7',
  'a.svg': '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="4"/>',
  'large.js': `window.order = 'large'; /* ${'x'.repeat(4e5)} */`,
  'small.js': "window.order += ',small';",
  'fetches.js': "export default await (await fetch('a.json')).json(); await import('./empty.js');",
  'sleeps.js': 'await new Promise((wake) => setTimeout(wake, 90));',
  'empty.js': '',
};

/**
 * Starts each case in an animation frame, with a new element `p`, once the last has called `done`. It logs how many
 * frames later that was, and any plain value given. While a key is down, the browser gets a turn in every frame.
 */
const pageOf = (cases) =>
  loggingPage(
    `const cases = [${Object.entries(cases).map(([name, [code]]) => `['${name}', (done, p) => { ${code}; }]`)}];
     let frame = 0, isWaiting = false, isBusy = false;
     onkeydown = () => { isBusy = true; };
     requestAnimationFrame(function next() {
       requestAnimationFrame(next);
       const from = ++frame;
       if (isBusy) fetch('a.json');
       if (isWaiting || cases.length === 0) return;
       const [name, start] = cases.shift();
       const p = document.body.appendChild(Object.assign(document.createElement('p'), { className: 'fades' }));
       getComputedStyle(p).opacity;
       isWaiting = true;
       start((value) => {
         log.push([name, frame - from, ...(['string', 'number'].includes(typeof value) ? [value] : [])].join(':'));
         isWaiting = false;
       }, p);
     });`,
    BODY,
    FILES,
  );

async function expectAnswers(cases, frames) {
  const expected = Object.entries(cases).map(([name, [, answer = 0]]) => `${name}:${answer}`);
  await withPage(pageOf(cases), async (play, context) => {
    for (const input of [{}, { Space: true }])
      expect(logOf(await play([frames, input])).split(' ')).toEqual(expected);
    expect(context.loadWarnings()).toEqual([]);
  });
}

const WORK = {
  database: ["indexedDB.open('saves').onsuccess = done"],
  record: [
    `Object.assign(indexedDB.open('scores'), {
      onupgradeneeded() { this.result.createObjectStore('best').put(1, 'key'); },
      onsuccess() { this.result.transaction('best').objectStore('best').get('key').onsuccess = done; } })`,
  ],
  databases: ['indexedDB.databases().then(done)'],
  cache: ["caches.open('assets').then((cache) => cache.match('a.json')).then(done)"],
  lock: ["navigator.locks.request('save', () => 1).then(done)", '0:1'],
  kept: ["navigator.locks.request('leader', () => new Promise(() => done()))"],
  channel: ["new BroadcastChannel('a').onmessage = done, new BroadcastChannel('a').postMessage(1)"],
  blob: ['c.toBlob(done)'],
  file: ["Object.assign(new FileReader(), { onloadend: done }).readAsText(new Blob(['a']))"],
  devices: ['navigator.mediaDevices.enumerateDevices().then(done)'],
  rendering: ['new OfflineAudioContext(1, 100, 44100).startRendering().then(done)'],
  static: ["VideoDecoder.isConfigSupported({ codec: 'vp8' }).then(done)"],
  position: ['navigator.geolocation.getCurrentPosition(() => {}, ({ code }) => done(code))', '0:1'],
  fonts: ['document.fonts.ready.then(done)'],
  timeout: ['AbortSignal.timeout(40).onabort = done', 2],
  defined: [
    "customElements.whenDefined('a-b').then(done), setTimeout(() => customElements.define('a-b', class extends HTMLElement {}), 40)",
    2,
  ],
  piece: [
    "fetch('large.js').then(({ body }) => body.getReader().read()).then(({ value }) => done(value.length))",
    '0:400030',
  ],
  asked: ["fetch('a.json').then((response) => response.body && response.json()).then(done)", '0:7'],
  piped: [
    `fetch('a.json').then(({ body }) => body.pipeThrough(new CompressionStream('gzip')))
      .then((zipped) => new Response(zipped.pipeThrough(new DecompressionStream('gzip'))).text()).then(done)`,
    '0:7',
  ],
  progress: [
    `fetch('a.json').then(({ body }) => body.getReader()).then((reader) => new Response(new ReadableStream({
      pull: (out) => reader.read().then(({ value }) => value ? out.enqueue(value) : out.close()) })).json()).then(done)`,
    '0:7',
  ],
  modules: [
    "Promise.all([import('./large.js'), import('./small.js')]).then(() => done(order))",
    '0:large,small',
  ],
  text: ["done(String(() => import('./empty.js')).replaceAll(' ', ''))", "0:()=>import('./empty.js')"],
  awaitsFile: ["import('./fetches.js').then((module) => done(module.default))", '0:7'],
  awaitsTimer: ["import('./sleeps.js').then(done)", 5],
};

const EVENTS = {
  autofocus: ['done(document.activeElement.id)', '0:field'],
  focus: ["p.tabIndex = 0, p.addEventListener('focus', done, { once: true }), p.focus()"],
  dialog: ["box.showModal(), box.addEventListener('close', done, { once: true }), box.close()"],
  form: ['box.showModal(), box.onclose = done, ok.click()'],
  shadow: [
    `const dialog = p.attachShadow({ mode: 'closed' }).appendChild(document.createElement('dialog'));
     dialog.onclose = done, dialog.show(), dialog.close()`,
  ],
  details: ['more.ontoggle = ({ newState }) => done(newState), more.open = true', '0:open'],
  popover: ["p.popover = 'auto', p.ontoggle = ({ newState }) => done(newState), p.showPopover()", '0:open'],
  hash: ["addEventListener('hashchange', done, { once: true }), location.hash = 'level'"],
  back: [
    "history.pushState(1, '', '#menu'), onpopstate = () => done(location.hash), history.back()",
    '0:#level',
  ],
  forward: ['onpopstate = ({ state }) => done(state), history.forward()', '0:1'],
  scroll: [
    "p.style = 'height: 9px; overflow: auto', p.innerHTML = 'a<br>b', p.scrollTo({ top: 5, behavior: 'smooth' }), done(p.scrollTop)",
    '0:5',
  ],
  sound: ["Object.assign(new Audio('a.json'), { onplaying: done }).play()"],
  markup: ["p.innerHTML = '<img src=a.svg>', p.firstChild.onload = done"],
  srcset: ["Object.assign(new Image(), { onload: done, srcset: 'a.svg?2' })"],
  style: ["p.append(Object.assign(document.createElement('style'), { onload: done, textContent: 'a {}' }))"],
  preload: [
    "p.append(Object.assign(document.createElement('link'), { onload: done, rel: 'preload', as: 'image', href: 'a.svg?3' }))",
  ],
};

// 90 ms end in the sixth frame, which tells of it before its animation frame.
const FADE = 'p.animate([{ opacity: 1 }, { opacity: 0 }], 90)';
const ANIMATIONS = {
  unheard: [
    'p.style.opacity = 0, setTimeout(() => done(Number(getComputedStyle(p).opacity).toFixed(2)), 55)',
    '3:0.44',
  ],
  prefixed: ["p.addEventListener('webkitAnimationEnd', done), p.style.animation = 'blush 90ms'", 5],
  late: ["p.style.animation = 'blush 90ms', setTimeout(() => p.onanimationend = done, 55)", 5],
  promise: [`${FADE}.finished.then(done)`, 5],
  handler: [`${FADE}.onfinish = done`, 5],
  midway: [
    `const fade = ${FADE}; setTimeout(() => done(fade.playState + Number(getComputedStyle(p).opacity).toFixed(2)), 55)`,
    '3:running0.44',
  ],
  paused: [
    `const fade = ${FADE}; fade.onfinish = done, fade.pause(), setTimeout(() => fade.play(), 105)`,
    11,
  ],
  reversed: [`const fade = ${FADE}; fade.onfinish = done, setTimeout(() => fade.reverse(), 40)`, 4],
  cancelled: [`Object.assign(${FADE}, { oncancel: done }).cancel()`],
  asked: ['p.style.opacity = 0, p.getAnimations()[0].finished.then(done)', 5],
  transition: [
    'p.ontransitionend = ({ propertyName }) => done(propertyName), p.style.opacity = 0',
    '5:opacity',
  ],
  hidden: [
    'p.ontransitionend = p.ontransitioncancel = ({ type }) => done(type), p.style.opacity = 0, setTimeout(() => p.hidden = true, 40)',
    '2:transitioncancel',
  ],
  delayed: ["p.addEventListener('animationstart', done), p.style.animation = 'blush 90ms 40ms'", 2],
  iteration: ["p.addEventListener('animationiteration', done), p.style.animation = 'blush 90ms 2'", 5],
  focused: ['p.tabIndex = 0, p.ontransitionend = done, setTimeout(() => p.focus(), 40)', 8],
  view: ['document.startViewTransition(() => {}).finished.then(done)'],
};

test('what the browser works out reaches the page before the next frame', () => expectAnswers(WORK, 40));

test('the events that a page causes reach it before the next frame', () => expectAnswers(EVENTS, 20));

test("animations go by the page's time", () => expectAnswers(ANIMATIONS, 120));

test('an animation of the markup ends at its own frame, however long the load takes', async () => {
  const page = loggingPage(
    `let frame = 0;
     requestAnimationFrame(function count() { frame++; requestAnimationFrame(count); });
     addEventListener('animationend', () => log.push(frame));
     (async () => { for (let n = 0; n < 60; n++) await fetch('a.json'); })();`,
    '<style>p { animation: blush 40ms } @keyframes blush { to { color: red } }</style><p>Ready</p>',
    FILES,
  );
  await withPage(page, async (play) => {
    for (const _ of ['first', 'second']) expect(logOf(await play([9]))).toBe('2');
  });
});

test('an event that would come at no fixed frame, or never, earns a warning', async () => {
  const lose = `c.addEventListener('webglcontextlost', done), c.getContext('webgl').getExtension('WEBGL_lose_context').loseContext();
    new AudioContext().createOscillator().onended = done`;
  await withPage(pageOf({ lost: [lose] }), async (play, context) => {
    expect(logOf(await play([20, { Space: true }]))).toBe('');
    expect(context.loadWarnings()).toEqual([
      expect.stringContaining('the page listens for `ended` on its OscillatorNode'),
      expect.stringContaining('the page listens for `webglcontextlost` on its HTMLCanvasElement'),
    ]);
  });
});

test.for([
  ['work', WORK],
  ['events', EVENTS],
  ['animations', ANIMATIONS],
])('Firefox gives the same answers for %s', async ([, cases], context) => {
  await engineOrSkip('firefox', context);
  const options = { runs: 1, frames: 120, explore: 0, checks: ['engines'], engines: ['firefox'] };
  const { result } = await checkFile(pageOf(cases), options);
  expect([result.verdict, result.differences]).toEqual(['match', undefined]);
});
