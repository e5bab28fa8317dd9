import { describe, expect, test } from 'vitest';
import { checkSource, game, lineAt, reproduces } from './project.ts';

const IMPORTS = `import fs from 'node:fs'; import vm from 'node:vm'; import v8 from 'node:v8'; import { randomInt } from 'node:crypto';
import * as timers from 'node:timers/promises'; import { Worker } from 'node:worker_threads';
const ME = new URL(import.meta.url);
const worker = (code) => new Worker("const port = require('node:worker_threads').parentPort;" + code, { eval: true });
const answer = (code) => new Promise((resolve) => worker(code).once('message', resolve));`;

const checkFields = (fields, check = 'repeat', preamble = '') =>
  checkSource(game(fields, `${IMPORTS} ${preamble}`), { checks: [check], runs: 1, frames: 60 });
const starting = (x) => `create: () => ({ x: ${x} })`;
const later = (promise) =>
  `create() { const world = { x: 0 }; ${promise}.then(() => { world.x += 100; }); return world; }`;
const race = (first, second) =>
  `async create() { const order = []; await Promise.all([${first}, ${second}].map((work, at) => work.then(() => order.push(at)))); return { x: 0, order }; }`;

const STREAM = "new Promise((resolve) => fs.createReadStream(ME).on('end', resolve).resume())";

describe('a fault is found through', () => {
  test.each([
    ['performance.timeOrigin', 'wall-clock', starting('new Date(performance.timeOrigin).getUTCFullYear()')],
    [
      'Event.timeStamp',
      'wall-clock',
      starting("Number(new Event('a').timeStamp - new CustomEvent('b').timeStamp < -2000)"),
    ],
    ['crypto.randomInt', 'ambient-random', starting('Number(randomInt(2 ** 40) === 0)')],
    ['scheduler.wait', 'timer', later('timers.scheduler.wait(5000)')],
    ['setTimeout', 'timer', later('timers.setTimeout(5000, 0, { ref: false })')],
    [
      'AbortSignal.timeout',
      'timer',
      'create: () => ({ x: 0, round: AbortSignal.timeout(5000) }), observe: ({ x, round }) => [x, round.aborted]',
    ],
  ])('%s', async (name, kind, fields) => {
    const { result } = await checkFields(fields);
    expect(result.cause).toMatchObject({ kind, confirmed: true, summary: expect.stringContaining(name) });
    expect(lineAt(result.cause)).toContain(fields);
  });

  test.each([
    ['Date.now', 'repeat', 'wall-clock', 'Number(Date.now() - Date.now() < -2000)'],
    ['Math.random', 'repeat', 'ambient-random', 'Number(Math.random() < 1e-6)'],
    [
      'Temporal.Now.plainDateISO',
      'repeat',
      'wall-clock',
      "Number(Temporal.Now.plainDateISO('UTC').dayOfYear === 92)",
    ],
    ['toLocaleUpperCase', 'locale', 'locale', "'i'.toLocaleUpperCase()"],
  ])('%s in another realm', async (name, check, kind, code) => {
    const fields = starting(`vm.runInNewContext("${code}")`);
    const { result } = await checkFields(fields, check, "v8.setFlagsFromString('--harmony-temporal');");
    expect(result.cause).toMatchObject({ kind, confirmed: true, summary: expect.stringContaining(name) });
    expect(lineAt(result.cause.via)).toContain(code);
  });

  test.each([
    ['file reads', race('new Promise((resolve) => fs.stat(ME, resolve))', 'fs.promises.readFile(ME)')],
    ['streams', race(STREAM, STREAM)],
    [
      'fetch and crypto.subtle',
      race(
        "crypto.subtle.digest('SHA-1', Buffer.of(1))",
        "fetch('data:,').then(() => fs.promises.readFile(ME))",
      ),
    ],
    [
      "workers' answers",
      race("answer('port.postMessage(0)')", "answer('setTimeout(() => port.postMessage(0), 150)')"),
    ],
  ])('the order of %s', async (_, fields) => {
    const { result } = await checkFields(fields);
    expect(result).toMatchObject({ verdict: 'diverged', frame: 0, differences: [{ path: 'order' }] });
  });

  test('the order of file reads at import', async () => {
    const preamble =
      'const order = []; await Promise.all([fs.promises.stat(ME), fs.promises.readFile(ME)].map((work, at) => work.then(() => order.push(at))));';
    const { result } = await checkFields(starting('order[0]'), 'process', preamble);
    expect(result.cause).toMatchObject({ kind: 'async-order', confirmed: true });
    expect(await reproduces(result.replay)).toEqual({ check: 'process', verdict: 'diverged', frame: 0 });
  });

  test('work that takes longer than the whole run, and is not awaited', async () => {
    const { result } = await checkFields(later("crypto.subtle.digest('SHA-512', Buffer.alloc(5e6))"));
    expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 1 });
  });

  test.each([
    [
      'a WeakRef',
      'create: () => ({ x: 0, weak: new WeakRef({}) }), observe: ({ x, weak }) => [x, !weak.deref()]',
    ],
    [
      'a FinalizationRegistry',
      `create() { const world = { x: 0, registry: new FinalizationRegistry(() => { world.x += 100; }) }; world.registry.register({}, 0); return world; },
      observe: ({ x }) => x`,
    ],
  ])('%s', async (_, fields) => {
    const { result } = await checkFields(fields);
    expect(result).toMatchObject({ inputFrames: 1, cause: { kind: 'garbage-collection', confirmed: true } });
  });

  test('the environment, in a language that games are translated into', async () => {
    const { result } = await checkFields(starting('Number(/^ko/.test(process.env.LANG))'), 'locale');
    expect(result).toMatchObject({
      secondRun: 'played in a process set to ko-KR',
      cause: { kind: 'locale' },
    });
  });
});

test.each([
  [
    'awaits its reads, also later and as a stream',
    `async create() {
      const sizes = await Promise.all([ME, 'missing'].map((file) => fs.promises.readFile(file, 'utf8').catch(() => '')));
      return { state: { x: 0, frame: 0, sizes }, later: fs.promises.readFile(ME) };
    },
    async step({ state, later }, input) {
      state.x += input;
      if (++state.frame === 2) state.x += (await later).length;
      if (state.frame === 9) for await (const [byte] of fs.createReadStream(ME, { highWaterMark: 99 })) state.x = (state.x * 31 + byte) % 1e6;
    },
    observe: ({ state }) => state`,
  ],
  [
    "takes one worker's messages in their order, up to its exit",
    `async create() {
      const order = [];
      const sender = worker('for (let n = 0; n < 5; n++) port.postMessage(n)').on('message', (n) => order.push(n));
      await new Promise((resolve) => sender.on('exit', resolve));
      return { x: 0, order };
    }`,
  ],
  [
    'aborts a wait',
    `async create() {
      const controller = new AbortController();
      const waiting = timers.setTimeout(9999, 0, { signal: controller.signal }).catch((error) => error.code);
      controller.abort();
      if ((await waiting) !== 'ABORT_ERR') throw new Error('not aborted');
      return { x: await timers.setTimeout(1, 7, { ref: true }) };
    }`,
  ],
  [
    'keeps a cache in a WeakRef',
    `create: () => ({ x: 0, weak: new WeakRef({ speed: 2 }) }), observe: ({ x }) => x,
    step(world, input) { const cache = world.weak.deref() ?? { speed: 2 }; world.weak = new WeakRef(cache); world.x += input * cache.speed; }`,
  ],
  [
    'gives its realm a clock and a generator of its own',
    `create() {
      const context = vm.createContext({ x: 0, Date: { now: () => 5 }, Math: { random: () => 0.25 } });
      return Object.assign(context, { step: vm.runInContext('(input) => { x += input + Date.now() + Math.random(); }', context) });
    },
    step: (world, input) => world.step(input), observe: (world) => [world.x, Object.keys(world)]`,
  ],
])('a sound game that %s matches', async (_, fields) => {
  expect((await checkFields(fields)).report).toMatchObject({ verdict: 'match', warnings: [] });
});
