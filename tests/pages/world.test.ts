import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { diffSnapshots } from '../../src/state/diff.ts';
import { project } from '../verifier/project.ts';
import { html, loggingPage, logOf, needChromium, withPage } from './pages.ts';

needChromium();

const svg = (width, padding = '') =>
  `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="4">${padding}</svg>`;

test('a frame is its events, its timers and one animation frame, with keys, a pointer and buttons as a browser sends them', async () => {
  const page = loggingPage(
    `for (const type of ['keydown', 'keypress', 'keyup'])
       document.addEventListener(type, (e) => log.push(type + ':' + [e.code, e.key, e.keyCode, e.shiftKey]));
     for (const type of ['pointerdown', 'mousedown', 'click']) c.addEventListener(type, (e) => log.push(type + ':' + [e.offsetX, e.offsetY]));
     if (location.hash !== '#quiet') {
       setTimeout(() => log.push('timer'), 20);
       (async () => { for (let n = 0; n < 2; n++) log.push('frame:' + Math.round(await new Promise(requestAnimationFrame))); })();
     }`,
    `<button onclick="log.push('play'); this.hidden = true">Play</button><a href="javascript:void log.push('link')">More</a>`,
  );
  await withPage(page, async (play) => {
    expect(
      logOf(await play([1], [1, { KeyA: true, ShiftLeft: true }], [1, { ArrowUp: true, ShiftLeft: true }])),
    ).toBe(
      'frame:17 keydown:KeyA,a,65,false keypress:KeyA,a,97,false keydown:ShiftLeft,Shift,16,true timer frame:33 ' +
        'keyup:KeyA,A,65,true keydown:ArrowUp,ArrowUp,38,true',
    );
    const clicks = [
      [2],
      [3, { click: 'Play' }],
      [1],
      [1, { click: 'Play' }],
      [1, { click: 1 }],
      [1, { pointer: [38, 18], down: true }],
      [1],
    ];
    expect(logOf(await play(...clicks))).toBe(
      'frame:17 timer frame:33 play link pointerdown:30,10 mousedown:30,10 click:30,10',
    );
  });
});

test('results arrive in the order in which their work started, before the next frame', async () => {
  const page = loggingPage(
    `const image = (src) => Object.assign(new Image(), { onload() { log.push(src + this.width); }, onerror: () => log.push('missing'), src });
     const large = image('large.svg');
     log.push('at once:' + large.complete);
     fetch('a.json').then((response) => response.json()).then((value) => log.push(value));
     const request = new XMLHttpRequest();
     request.open('GET', 'a.json'), request.onload = () => log.push('xhr' + request.responseText), request.send();
     image('small.svg'), image('none.png');
     new Audio('a.json').oncanplaythrough = () => log.push('sound');
     onload = () => log.push('load');
     requestAnimationFrame(() => import('./late.js').then(({ name }) => log.push(name)));`,
    '',
    {
      'large.svg': svg(9, `<!--${'x'.repeat(2e6)}-->`),
      'small.svg': svg(3),
      'a.json': '7',
      'late.js': "export const name = 'late';",
    },
  );
  await withPage(page, async (play, context) => {
    for (const _ of ['first', 'second'])
      expect(logOf(await play([1]))).toBe(
        'at once:false large.svg9 xhr7 small.svg3 missing sound 7 load late',
      );
    expect(context.loadWarnings()).toEqual(['the page asked for files that are not in its folder: none.png']);
  });
});

test('a page that has waited for nothing can reload, and sees no earlier world in its history', async () => {
  const page = loggingPage(
    `sessionStorage.loads = Number(sessionStorage.loads ?? 0) + 1;
     history.pushState(0, '', '?playing');
     log.push(sessionStorage.loads, history.length, screenX, screenY);
     onkeydown = () => location.reload();`,
  );
  await withPage(page, async (play) => {
    for (const _ of ['first', 'second']) expect(logOf(await play([1], [1, { Enter: true }]))).toBe('2 2 0 0');
  });
});

test('nothing leaks in or out', async () => {
  let connections = 0;
  const server = createServer((socket) => socket.destroy(void connections++)).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  const other = `127.0.0.1:${server.address().port}`;
  const page = loggingPage(
    `log.push('kept:' + [localStorage.a, sessionStorage.a, document.cookie], confirm('?'), prompt('?'));
     alert('!');
     localStorage.a = sessionStorage.a = 1, document.cookie = 'a=1; path=/x';
     Object.assign(indexedDB.open('saves'), { onupgradeneeded: () => log.push('new database') });
     for (const url of ['http://${other}/scores', '.env', 'link.txt', '%2e%2e/secret.txt'])
       fetch(url).then(({ ok }) => log.push(ok), () => log.push(false));
     new WebSocket('ws://${other}');
     requestAnimationFrame(() => { location.href = 'http://${other}/away'; });
     onkeydown = () => { localStorage.a = 2; location.reload(); };`,
    '',
    { '.env': 'secret' },
  );
  symlinkSync(project().write('secret.txt', 'secret'), join(dirname(page), 'link.txt'));
  await withPage(page, async (play, context) => {
    for (const _ of ['first', 'second'])
      expect(logOf(await play([2]))).toBe('kept:,, true player new database false false false false');
    // A reload is the same world.
    expect(logOf(await play([1], [1, { Enter: true }]))).toMatch(/^kept:2,1,a=1 true player false/);
    // The frame may be gone before its request for `/away` is made.
    expect(context.loadWarnings().join('\n').replace(`http://${other}/away, `, '')).toContain(
      `were refused: ${other}, http://${other}/scores`,
    );
    expect(context.loadWarnings()).toContain(`the page was kept from going to http://${other}/away`);
  });
  expect(connections).toBe(0);
});

test('every way of changing what a document shows is in the default state', async () => {
  const changes = {
    '#a.(place)': 'board.append(a)',
    '#a.data-suit': 'a.dataset.suit = 1',
    '#field.value': 'field.value = 7',
    '#field.checked': 'field.checked = true',
    '#b.animate': 'b.animate([{ opacity: 0 }], 1)',
    'SVGLength.value': 'dot.cx.baseVal.value = 3',
    'CSSStyleSheet.insertRule': "sheet.sheet.insertRule('p { top: 0 }')",
    '#sheet.(rules)': "sheet.append('p { left: 0 }')",
    'i.(place)': "document.body.append(document.createElement('i'))",
    'u.title': "shadow.firstChild.title = 'x'",
  };
  const steps = [...Object.values(changes), "shadow.firstChild.append('gold'); document.title = 'won'"];
  const { path } = project({
    'index.html': html(
      `const shadow = host.attachShadow({ mode: 'closed' });
      shadow.innerHTML = '<u></u>';
      const steps = [${steps.map((code) => `() => { ${code}; }`)}];
      requestAnimationFrame(function frame() { steps.shift()(); requestAnimationFrame(frame); });`,
      '<style id="sheet"></style><p id="board"><b id="a"></b><b id="b"></b></p><input id="field"><svg><circle id="dot"/></svg><p id="host"></p>',
    ),
  });
  const { states } = await withPage(path('index.html'), (play) => play([steps.length]));
  const seen = (frame) => JSON.stringify(states[frame].state);
  for (const [at, name] of Object.keys(changes).entries())
    for (const part of name.split('.')) expect(seen(at + 1), name).toContain(`"${part}"`);
  expect(seen(steps.length)).toMatch(/won.*gold/);
});

test('code in an attribute has the line that it is on', async () => {
  const page = loggingPage('', '\n\n<button id="go" onclick="log.push(new Error().stack)">Go</button>');
  await withPage(page, async (play) =>
    expect(logOf(await play([1, { click: '#go' }]))).toContain('index.html:3:'),
  );
});

test('a page that reads back what it has drawn gets its pixels', async () => {
  const page = loggingPage(`const pen = c.getContext('2d');
    requestAnimationFrame(() => { pen.fillStyle = '#0a0b0c'; pen.fillRect(0, 0, 9, 9); log.push(pen.getImageData(1, 1, 1, 1).data); });`);
  expect(logOf(await withPage(page, (play) => play([1])))).toBe('10,11,12,255');
});

test('what is drawn, written and styled has names that a person can read, also in a file as people save it', async () => {
  const page = html(
    `let x = 0; const pen = c.getContext('2d'), gl = document.createElement('canvas').getContext('webgl');
     onkeydown = () => { x++; note.textContent = 'é ' + x; note.style.left = x + 'px'; };
     requestAnimationFrame(() => { pen.fillRect(x, 0, 1, 1); gl.clearColor(0, x, 0, 1); });`,
    `<meta http-equiv="Content-Security-Policy" content="script-src 'none'"><p id="note">é 0</p>`,
  );
  const file = project().write('a b#.html', `\uFEFF${page.replaceAll('\n', '\r\n')}`);
  const [still, moved] = await withPage(file, async (play) => [
    await play([1]),
    await play([1, { Space: true }]),
  ]);
  const differing = (one, other) =>
    diffSnapshots(one, other, 20).differences.map(({ path, actual }) => `${path} ${actual}`);
  expect(differing(still.states[1].state, moved.states[1].state).sort()).toEqual([
    'draws.#c.fillRect.0.x 1',
    'draws.canvas.clearColor.0.green 1',
    'styles.#note { style: "left: 1px;" }',
    'text.#note "é 1"',
  ]);
  expect(differing(still.page.variables[1].state, moved.page.variables[1].state)).toEqual(['x 1']);
});
