import { execFileSync } from 'node:child_process';
import { buildSync } from 'esbuild';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { CellWriter } from '../cell-writer.ts';
import { Digester, digestToHex } from '../digester.ts';
import { TypeDigest } from '../strict/type-digest.ts';
import { loadAccelerator } from './simd-hash.ts';
import { specialise } from './specialise.ts';

const simd = (await loadAccelerator()).writer;

function resultOf(digester, state) {
  const [words, types] = [new Uint32Array(2), new TypeDigest()];
  digester.write(state, words, 0, types);
  return [digestToHex(words), digester.work, types.low, types.high];
}

/** Digesters that live on, each compared with a plain one that has seen no other state. */
function comparer(ignore?) {
  const accelerators = [undefined, specialise(new CellWriter(), 1), specialise(simd, 20)];
  const digesters = accelerators.map((accelerator) => new Digester({ ignore, accelerator }));
  return (state, { fields = false } = {}) => {
    const expected = resultOf(new Digester({ ignore }), state);
    for (const digester of digesters) expect(resultOf(digester, state)).toEqual(expected);
    for (const digester of fields ? digesters : [])
      expect(digester.fields(state)).toEqual(new Digester({ ignore }).fields(state));
  };
}

class Unit {
  tick() {}
}
class Squad extends Set {}

/** Each makes an object that leads to `a` and `b`, with values before, between and after them. */
const LINKS = [
  (a, b) => ({ a, id: 1, b, none: undefined, z: 'z' }),
  (a, b) => Object.assign(new Unit(), { a, b, z: Number.NaN }),
  (a, b) => [0.5, a, undefined, b, null],
  (a, b) => new Set([1, a, 'x', b, 2n]),
  (a, b) => new Squad([a, b]),
  (a, b) => new Map(Object.entries({ a, id: 2, b })),
  (a, b) => new Map([[a, b]]).set(3, true),
  (a, b) => Object.assign(new Set([a]), { b }),
  (a, b) => Object.assign(new Date(5), { a, b }),
];

const edit = fc.record({
  action: fc.constantFrom('add', 'add', 'chain', 'link', 'link', 'unlink', 'drop', 'swap'),
  kind: fc.nat(LINKS.length - 1),
  from: fc.nat(),
  to: fc.nat(),
  fields: fc.boolean(),
});

function apply({ units }, { action, kind, from, to }) {
  const [source, target] = [from % units.length, to % units.length];
  const link = LINKS[kind];
  if (action === 'add') units.splice(source, 0, { id: from, a: link(to, { id: to }) });
  if (action === 'link') units[source].a = link(units[target], from);
  if (action === 'unlink') units[source].a = undefined;
  if (action === 'drop' && units.length > 1) units.splice(source, 1);
  if (action === 'swap') [units[source], units[target]] = [units[target], units[source]];
  // Past the depth at which the encoders stop calling each other, or just short of it.
  for (let at = 0; action === 'chain' && at < 240 + (to % 40); at++)
    units[source].a = LINKS[(kind + at * (from % 2)) % LINKS.length](units[source].a, at);
}

test.each([[[]], [['units.*.id']], [['units.*.a.*.id', 'units.1.a']]])(
  'a state that changes from frame to frame has the digests of one that is new, ignoring %j',
  (ignore) => {
    const compare = comparer(ignore);
    const property = fc.property(fc.array(edit, { minLength: 12, maxLength: 20 }), (edits) => {
      const state = { units: [{ id: 0 }, { id: 1 }] };
      for (const next of edits) {
        apply(state, next);
        compare(state, next);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 6 });
  },
  60_000,
);

test('what only looks like a Set or a Map is not written as one', () => {
  const compare = comparer();
  for (const make of [() => new Set([1]), () => new Map([[1, 2]])]) {
    const tagged = Object.defineProperty(make(), Symbol.toStringTag, { value: 'Object' });
    const resized = Object.defineProperty(make(), 'size', { value: 0 });
    const imitations = [new Proxy(make(), {}), Object.create(Object.getPrototypeOf(make())), tagged, resized];
    for (const imitation of imitations) compare([make(), make(), imitation]);
  }
});

test('a long string has one digest, wherever the buffer is flushed', () => {
  const compare = comparer();
  const units = fc.array(fc.constantFrom('a', 'é', '\0', '\ud800', '\udc00', '😀'), { minLength: 1 });
  const property = fc.property(units, fc.nat(20_000), fc.nat(2100), (piece, length, before) =>
    compare([new Float64Array(before).fill(1), ''.padEnd(length, piece.join('')), 1]),
  );
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test('fields may be undefined in more ways than an encoder remembers', () => {
  const entity = (bits) =>
    Object.fromEntries([...'jihgfedcba'].map((key, at) => [key, (bits >> at) & 1 ? at : undefined]));
  comparer()(Array.from({ length: 2048 }, (_, bits) => entity(bits)));
});

/** What a program prints in a Node that lets it look into the engine. */
function run(program) {
  const contents = `
    import { Digester } from '../digester.ts';
    import { loadAccelerator } from './simd-hash.ts';
    const digesters = [new Digester(), new Digester({ accelerator: await loadAccelerator() })];
    const digest = (state) => digesters.forEach((digester) => digester.write(state, new Uint32Array(2), 0));
    ${program}`;
  const stdin = { resolveDir: import.meta.dirname, contents };
  const [{ text }] = buildSync({ stdin, bundle: true, format: 'esm', write: false }).outputFiles;
  const flags = [
    '--allow-natives-syntax',
    '--expose-gc',
    '--no-concurrent-recompilation',
    '--input-type=module',
  ];
  return execFileSync(process.execPath, flags, { input: text, encoding: 'utf8' }).trim();
}

test("a game's long arrays of numbers are not boxed by being digested", () => {
  const printed = run(`
    const columns = [[], []];
    for (let at = 0; at < 10_000; at++) columns[0].push(at + 0.5);
    for (const _ of columns[0]) columns[1].push(true);
    for (let frame = 0; frame < 120; frame++) digest(columns);
    console.log(new Function('list', 'return %HasDoubleElements(list)')(columns[0]));`);
  expect(printed).toBe('true');
});

test('an object that has left a state with cycles can be collected', () => {
  const printed = run(`
    const state = { units: Array.from({ length: 50 }, () => ({})) };
    state.self = state;
    digest(state);
    const left = new WeakRef(state.units.pop());
    digest(state);
    await new Promise((resolve) => setTimeout(resolve));
    gc();
    console.log(left.deref());`);
  expect(printed).toBe('undefined');
});
