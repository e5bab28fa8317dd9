import { expect, test } from 'vitest';
import { loggingPage, logOf, needChromium, withPage } from './pages.ts';

needChromium();

const logAfter = (page, ...spans) => withPage(page, async (play) => logOf(await play(...spans)));

test('an element is dragged onto one that accepts it', async () => {
  const page = loggingPage(
    `card.ondragstart = ({ dataTransfer }) => dataTransfer.setData('text', 'ace');
     pile.ondragover = (event) => event.preventDefault();
     pile.ondrop = ({ dataTransfer }) => log.push(dataTransfer.getData('text'));
     card.ondragend = card.onclick = ({ type }) => log.push(type);`,
    `<style>div { position: fixed; top: 0; width: 50px; height: 50px }</style>
     <div id="card" draggable="true" style="left: 200px"></div><div id="pile" style="left: 300px"></div>`,
  );
  const holding = (x) => [1, { pointer: [x, 20], down: true }];
  expect(await logAfter(page, holding(220), holding(320), [1])).toBe('ace dragend');
});

test('a locked pointer moves over the element that has locked it', async () => {
  const page = loggingPage(
    `c.onclick = () => c.requestPointerLock();
     document.onpointerlockchange = () => log.push(document.pointerLockElement.id);
     c.onmousemove = ({ movementX }) => document.pointerLockElement && log.push(movementX);`,
  );
  expect(await logAfter(page, [1, { click: [50, 50] }], [1, { pointer: [450, 50] }])).toBe('c 400');
});

test('a worker imports scripts from beside itself', async () => {
  const page = loggingPage("new Worker('jobs/worker.js').onmessage = ({ data }) => log.push(data);", '', {
    'jobs/worker.js': "importScripts('a.js', '../b.js'); postMessage(a + b);",
    'jobs/a.js': "var a = 'one';",
    'b.js': "const b = 'two';",
  });
  expect(await logAfter(page, [1])).toBe('onetwo');
});

test('an animation stands still while a style pauses it', async () => {
  const page = loggingPage(
    `c.onanimationend = () => log.push('ended');
     onkeydown = () => { c.style.animationPlayState = 'paused'; };
     onkeyup = () => { c.style.animationPlayState = 'running'; log.push('resumed'); };`,
    '<style>#c { animation: fade 100ms } @keyframes fade { to { opacity: 0 } }</style>',
  );
  expect(await logAfter(page, [2], [20, { Space: true }], [10])).toBe('resumed ended');
});
