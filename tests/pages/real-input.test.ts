import { expect, test } from 'vitest';
import { Random } from '../../src/protocol/random.ts';
import { project } from '../verifier/project.ts';
import { logOf, needChromium, withPage } from './pages.ts';
import { startPlainChromium } from './plain-chromium.ts';

needChromium();

const CELL = 100;
const KEYS = ['KeyA', 'KeyB', 'Digit7', 'Space', 'Enter', 'Backspace', 'ArrowLeft', 'ArrowRight'];
const PRESSES =
  'pointerdown pointerup pointercancel mousedown mouseup click gotpointercapture lostpointercapture';
const MOVES = 'pointermove mousemove pointerover pointerout mouseover mouseout';
const EDITS = 'keydown keypress keyup beforeinput input change submit invalid focusin focusout';
const TOUCHES = 'touchstart touchmove touchend';

/** A row of cells, each with one of the things that take input in a way of their own. */
const CELLS = [
  '<button id="button"><b id="inner">go</b></button>',
  '<button id="disabled" disabled>no</button>',
  '<button id="unreachable" style="pointer-events: none">no</button>',
  '<form id="form" onsubmit="return false"><input id="field" required></form>',
  '<input id="box" type="checkbox">',
  '<canvas id="focusable" tabindex="0"></canvas>',
  '<div id="captures" onpointerdown="this.setPointerCapture(event.pointerId)"></div>',
  '<div id="prevents" tabindex="0" onmousedown="return false"></div>',
  '<div id="host"></div>',
  '<textarea id="notes"></textarea>',
];

const pageOf = (cells, types, script = '') => `<!doctype html><meta charset="utf-8">
<style>
* { margin: 0; padding: 0; border: 0; box-sizing: border-box; touch-action: none; resize: none }
body { display: flex; user-select: none }
.cell, .cell * { display: block; width: ${CELL}px; height: ${CELL}px; text-align: right }
</style>
<body id="body">${cells.map((cell, at) => `<div class="cell" id="cell${at}">${cell}</div>`).join('')}
<script>
window.log = [];
${script}
for (const type of '${types}'.split(' '))
  addEventListener(type, (event) => {
    const target = event.composedPath()[0];
    const focused = document.activeElement.shadowRoot?.activeElement ?? document.activeElement;
    log.push([type, target.id, focused.id, event.key?.trim(), target.value?.length].join(':'));
  }, true);
</script>`;

const SHADOW = `host.attachShadow({ mode: 'open' }).innerHTML = '<button id="shadowed" style="width:100%;height:100%;padding:0;border:0"></button>';`;

/** No two are the same, so that no click is a double one. */
const pointIn = (random, cells) => [
  CELL * random.between(0, cells - 1) + random.between(20, 40),
  random.between(25, 75),
];

const GESTURES = {
  move: (point) => [{ pointer: point() }],
  click: (point) => [{ pointer: point(), down: true }, {}],
  drag: (point) => [{ pointer: point(), down: true }, { pointer: point(), down: true }, {}],
  key: (_, random) => [{ [random.pick(KEYS)]: true }, {}],
  tab: () => [{ Tab: true }, {}],
  escape: () => [{ Escape: true }, {}],
  wheel: (point) => [{ pointer: point(), wheel: 120 }, {}],
  tap: (point) => [{ touch: point() }, {}],
  swipe: (point) => [{ touch: point() }, { touch: [point()[0], 200] }, {}],
};

const TRIALS = {
  'a mouse and keys': {
    html: pageOf(CELLS, `${PRESSES} ${MOVES} ${EDITS}`, SHADOW),
    cells: CELLS.length,
    gestures: ['move', 'click', 'click', 'drag', 'key', 'key', 'key'],
  },
  'a modal dialog': {
    html: pageOf(
      [
        '<button id="opens" onclick="dialog.showModal()"></button>',
        '<button id="behind"></button>',
        `<dialog id="dialog" style="display: revert; left: ${2 * CELL}px"><button id="closes" onclick="dialog.close()"></button></dialog>`,
      ],
      `${PRESSES} keydown keyup`,
    ),
    cells: 3,
    gestures: ['click', 'click', 'click', 'key', 'escape'],
  },
  'a finger': {
    html: pageOf([CELLS[0], CELLS[4], CELLS[5], CELLS[7]], `${PRESSES} ${TOUCHES} change focusin focusout`),
    cells: 4,
    gestures: ['tap', 'tap', 'swipe'],
  },
  'the wheel': { html: pageOf(CELLS.slice(4, 8), 'wheel'), cells: 4, gestures: ['wheel'], count: 2 },
};

test.each(Object.keys(TRIALS))(
  'with %s, a page gets the events, targets and focus of real input',
  async (name) => {
    const { html, cells, gestures, count = 30 } = TRIALS[name];
    const playReally = await startPlainChromium();
    const definition =
      "export default { name: 'log', page: 'index.html', observe: (window) => window.log.join(' ') };";
    await withPage(project({ 'index.html': html, 'page.mjs': definition }).path('page.mjs'), async (play) => {
      for (const seed of [1, 2, 3]) {
        const random = new Random(seed);
        const point = () => pointIn(random, cells);
        const inputs = Array.from({ length: count }, () =>
          GESTURES[random.pick(gestures)](point, random),
        ).flat();
        const ours = logOf(await play(...inputs.map((input) => [1, input])));
        let real = await playReally(html, inputs);
        // The browser tells a tap from a long press by the real time, which a busy machine stretches.
        for (let retry = 0; retry < 3 && real !== ours; retry++) real = await playReally(html, inputs);
        expect(real.split(' ').length).toBeGreaterThanOrEqual(count);
        expect(ours.split(' ')).toEqual(real.split(' '));
      }
    });
  },
);
