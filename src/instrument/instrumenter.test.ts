import { createContext, runInContext } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { plainMessage } from '../protocol/counters.ts';
import { readFunctionTags } from '../sandbox/function-texts.ts';
import { countLines, gatherHistory, listNeverRan } from '../verify/reach/code-reach.ts';
import { Instrumenter } from './instrumenter.ts';
import { parseScript } from './script.ts';

/** Instruments a function's body as if it were a file of the user's. */
function counted(body, how = { counts: 'reach' }) {
  const head = 'async function main(log) {\n';
  const plain = `${head}${body}\n}`;
  const findOrigin = (offset) => {
    const lines = plain.slice(head.length, offset).split('\n');
    const isUsers = offset >= head.length && offset < head.length + body.length;
    return isUsers ? { file: 'game.js', line: lines.length, column: lines.at(-1).length } : undefined;
  };
  const script = parseScript({ file: 'game.js', code: plain, forms: ['module'], findOrigin });
  const instrumenter = new Instrumenter([script]);
  const { code } = instrumenter.instrument(script, { host: { isOwn: true }, ...how });
  return { plain, code, map: instrumenter.map };
}

const realm = createContext({ __helioMark: () => [], __helioWrote: (value) => value, helioVariable() {} });
readFunctionTags(runInContext('globalThis', realm));

async function run(code, blocks = 0) {
  const hits = new Uint8Array(blocks);
  const main = runInContext(`'use strict'; (__helioHits) => { ${code}; return main }`, realm)(hits);
  const logged = [];
  const log = (value) => {
    logged.push(value);
    return value;
  };
  const result = await main(log).catch((error) => `threw ${error}`);
  return { outcome: { logged, result }, hits };
}

async function expectSame(body) {
  const { outcome } = await run(counted(body).plain);
  for (const how of [{ counts: 'reach' }, { counts: 'probes', variables: 'all' }]) {
    const { plain, code } = counted(body, how);
    expect((await run(code)).outcome).toEqual(outcome);
    expect(code.split('\n').length - Number(how.counts === 'probes')).toBe(plain.split('\n').length);
  }
  return outcome;
}

async function reachOf(body) {
  const { code, map } = counted(body);
  const { hits } = await run(code, map.blocks.length);
  return { code: map, firstMs: Array.from(hits, (hit) => (hit ? 0 : Infinity)) };
}

test.each([
  'if (log(0)) log(1); else if (log(2)) if (log(0)) log(3); else log(4); else log(5)',
  'if (log(1)); else; for (;log(0);); do log(2); while (log(0))',
  'a: for (const x of [1, 2]) b: for (const y in [1, 2]) { if (y > 0) continue a; log(x + y); }',
  'a: { if (log(1)) break a; log(2) } log(3)',
  'for (let i = 0, has = log(0) || ("a" in {}); i < 2; i++) log(has)',
  'switch (log(2)) { case 1: case 2: log(3); default: log(4); case 5: { log(5); break } case 6: }',
  'switch (1) { case 1: log(f()); break; case 2: function f() { return 7 } }',
  'try { log(1); throw 2 } catch { log(3) } finally { log(4) }',
  'const f = () => ({ a: 1 }), g = (x) => (y) => x ? y : (x, -y); log([f(), g(0)(2), f.name, g.length])',
  'let f, g; f ??= () => 1; g ||= class {}; log([f.name, g.name])',
  'const { a = () => 1, b = log(2), c = function () {} } = {}; log([a.name, b, c.name])',
  'class A { x = log(1); f = () => 2; static s = log(3); static { log(4) } #p = log(5); get p() { return this.#p } } log([new A().f.name, new A().p])',
  'class A { constructor() { log(new.target.name) } } class B extends A { constructor() { super(); log(1) } } new B()',
  'function* g() { const x = yield 1; log(x ?? (yield 2)); yield* [3] } log([...g()])',
  'for await (const x of [1]) log(await x && await 2)',
  'const o = { m() { return this === o } }; log([(0 || o.m)(), o.m(), (o?.m)(), o.z?.(log(1) || 2)])',
  'log(0 || /a/)\nlog(1 ? /b/ : /c/)',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the text of a template
  'log(`${0 || `${1 ? 2 : 3}`}`); log((0 || String.raw)`a\\n`)',
  'log(f()); if (log(0)) return; function f() { return 1 }',
  'function f(a, b = log(a)) { return arguments.length } log([f(1), f.length])',
  'log(typeof missing === "undefined" || missing); log(new (0 || Array)(2).length)',
  'function f() {} log(f()); log((() => {})())',
  'let a = 0, b = 1\na++\n[a, b].map(log)\nconst f = () => { return"x".at(0) }\nlog(f())',
  'function f() { return (() => eval("[this.x, arguments[0]]"))() } log(f.call({ x: 1 }, 2))',
  'let a = 1; const b = 2; { let c = 3; log(eval("a += b + c")); log(eval("() => a")()) } log([a, eval(5)])',
])('runs as it does without counters: %s', async (body) => {
  const { logged, result } = await expectSame(body);
  expect(logged).not.toEqual([]);
  expect(result).toBeUndefined();
});

test('so does any program of nested statements and expressions, and a call has run just if its block has', async () => {
  const form = (parts, write) => fc.tuple(...parts).map((texts) => write(...texts));
  const { list } = fc.letrec((tie) => {
    const [value, statement, list] = [tie('value'), tie('statement'), tie('list')];
    const nested = { maxDepth: 4, depthIdentifier: 'program' };
    return {
      value: fc.oneof(
        nested,
        fc.constantFrom('0', '1', 'null').map((text) => `(log(#), ${text})`),
        form([value, fc.constantFrom('&&', '||', '??'), value], (a, sign, b) => `(${a} ${sign} ${b})`),
        form([value, value, value], (a, b, c) => `(${a} ? ${b} : ${c})`),
        form([value], (a) => `(() => ${a})()`),
        form([list], (a) => `(function () { "use strict"; ${a} })()`),
      ),
      statement: fc.oneof(
        nested,
        form([fc.constantFrom('', '', 'return '), value], (word, a) => `${word}${a};`),
        form([value, statement], (a, b) => `if (${a}) ${b}`),
        form([value, statement, statement], (a, b, c) => `if (${a}) ${b} else ${c}`),
        form([statement], (a) => `for (const i of [0, 1]) ${a}`),
        form([value, list], (a, b) => `for (const i of [0, 1]) { if (${a}) continue; ${b} }`),
        form([value, list, list], (a, b, c) => `switch (${a}) { case 0: ${b} case 1: ${c} break; default: }`),
        form([value, list, list], (a, b, c) => `try { if (${a}) throw 1; ${b} } catch { ${c} }`),
        form([list], (a) => `{${a}}`),
      ),
      list: fc.array(statement, { maxLength: 3 }).map((all) => all.join('')),
    };
  });
  await fc.assert(
    fc.asyncProperty(list, async (text) => {
      let calls = 0;
      // Each call logs its own number, and the source beside it says which block it is in.
      const body = text.replaceAll('#', () => `${calls++}, Date.now()`);
      const { logged } = await expectSame(body);
      const { code, firstMs } = await reachOf(body);
      const sources = code.sources.toSorted((a, b) => a.column - b.column);
      expect(sources.map(({ block }) => firstMs[block] === 0)).toEqual(
        Array.from({ length: calls }, (_, call) => logged.includes(call)),
      );
    }),
    { numRuns: 300 },
  );
});

test('directives stay first, and asm.js stays as it is', () => {
  expect(counted('function f() { "a"; "b"; log(1) }').code).toContain('{ "a"; "b";;');
  const asm = 'function m() { "use asm"; function f() { return 1 } return f }';
  expect(counted(asm).code).toContain(asm);
});

test.each([
  '(a) => a ? 1 : 2',
  '() => () => 1',
  'function (a = log(1), b = () => 2) { if (a) return 1; /* two */ return 2 }',
  'class A extends (class { m() { return 1 } }) { static async *m() {} get x() { return 1 } }',
  ...['static get x() {}', 'static async m() {}'].map(
    (member) =>
      `Object.values(Object.getOwnPropertyDescriptors(class { ${member} })).map((one) => one.get ?? one.value)`,
  ),
  'Object.values({ m(a) { return a }, n: function () {}, async *o() {} })',
])('the text of %s comes back', async (text) => {
  expect((await expectSame(`log(String(${text}))`)).logged).toHaveLength(1);
});

test.each([
  'const a = {}; (a.b || a).f()',
  'const a = {}; (a.b ?? (a.c || a.d + 1)).f()',
  'const a = {}; (a.b ? a.c : a).f()',
  'const a = {}; for (const x of a.b || a);',
])('the message of %s comes back', async (body) => {
  const { plain, code } = counted(body);
  const { result } = (await run(plain)).outcome;
  expect(result).toContain('TypeError');
  expect(plainMessage((await run(code)).outcome.result)).toBe(result);
});

test('the outermost parts that never ran are listed, the largest first', async () => {
  const reach = await reachOf(`function unused() {
    if (log(1)) log(2);
    return () => 3;
  }
  const game = { step(x) {
    if (x) log(x ? 1 : 2);
    log(x && 1);
    if (!x) return;
    log(4);
    log(5);
  } };
  game.step(0);`);
  expect(listNeverRan(reach).map(({ line, kind, name, lines }) => [line, kind, name, lines])).toEqual([
    [1, 'function', 'unused', 4],
    [9, 'rest', 'step', 2],
    [6, 'if', 'step', 1],
    [7, 'branch', 'step', 1],
  ]);
  expect(countLines(reach)).toEqual({ ran: 4, of: 9 });
});

test('parts that read a source come first, and then those that write the state', async () => {
  const reach = await reachOf(`const game = { gold: 0, items: [] };
  let score = 0;
  function draw(context, { gold }) {
    const shown = { gold };
    context.fillStyle = 'red';
    context.fillText(shown);
  }
  function buy(player) {
    player.gold--;
  }
  function take({ items }) { items.push(1); }
  function win() { score++; }
  function roll(x) { return () => x && Math.random(); }`);
  expect(listNeverRan(reach).map(({ name }) => name)).toEqual(['roll', 'buy', 'take', 'win', 'draw']);
});

test('a line that only declares a function that was never called is told from one that ran in part', async () => {
  const body = `const arrow = () => 1;
  const long = function () {
    return 1;
  };
  const game = {
    draw: (context) => {},
    step() {}, view() { log(1); },
  };
  const before = () => 1; log(2);
  log(function passed() {});
  game.view();`;
  const { files } = gatherHistory(await reachOf(body), 1, () => body.split('\n'));
  expect(files[0].uncalled).toEqual([1, 2, 6]);
});

test.each([
  ['Math.random(); Math["random"]?.(); globalThis.Math.random()', 'Math.random Math.random Math.random'],
  ['const { random, floor } = Math; floor(random())', 'Math.random'],
  ['const f = () => now(); const now = Date.now', 'Date.now'],
  ['const now = performance.now.bind(performance); now()', 'performance.now'],
  ['shuffle([], Math.random); log({ clock: Date.now })', 'Math.random Date.now'],
  ['new Date(); new Date; Date(1); new Date(0); Date.UTC(1)', 'new Date new Date Date'],
  ['process.hrtime.bigint(); Temporal.Now.instant()', 'process.hrtime.bigint Temporal.Now.instant'],
  [
    'crypto.getRandomValues(a); require("node:crypto").randomInt(2)',
    'crypto.getRandomValues crypto.randomInt',
  ],
  [
    'a.localeCompare(b); a.localeCompare(b, "en"); a.localeCompare(b, void 0, {})',
    'localeCompare localeCompare',
  ],
  [
    'a.toLocaleString(); a.toLocaleString("en"); new Intl.Collator(); Intl.Collator("en")',
    'toLocaleString Intl.Collator',
  ],
  ['function f(performance) { performance.now() } const rng = {}; rng.random()', ''],
  ['function f() { const r = Math.random } function g(r) { r() }', ''],
  ['let a = b, b = a; a()', ''],
])('the sources of %s', (body, names) => {
  expect(
    counted(body)
      .map.sources.map(({ name }) => name)
      .join(' '),
  ).toBe(names);
});
