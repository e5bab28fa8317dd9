import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CellWriter } from './cell-writer.ts';
import { diffSnapshots } from './diff.ts';
import { Digester, digestToHex } from './digester.ts';
import { loadAccelerator } from './fast/simd-hash.ts';
import { specialise } from './fast/specialise.ts';
import { snapshot } from './snapshot.ts';
import { isSnapshot } from './validate.ts';

const simd = (await loadAccelerator()).writer;

/** Every way to a digest. They live through a whole property, so that what they saw before is tested too. */
function digesters(ignore?) {
  const accelerators = [
    undefined,
    specialise(new CellWriter(), 1),
    specialise(simd, 3),
    specialise(simd, Infinity),
  ];
  const all = accelerators.map((accelerator) => new Digester({ ignore, accelerator }));
  const words = new Uint32Array(2);
  return (state) => {
    const digests = all.map((digester) => {
      digester.write(state, words, 0);
      return digestToHex(words, 0);
    });
    if (new Set(digests).size > 1) throw new Error(`The paths disagree: ${digests}`);
    return digests[0];
  };
}

function diffIsEmpty(a, b, ignore?) {
  const stored = JSON.parse(JSON.stringify(snapshot(a, { ignore })));
  expect(isSnapshot(stored)).toBe(true);
  return diffSnapshots(stored, snapshot(b, { ignore })).differences.length === 0;
}

// A recipe is a list of objects whose children are primitives or indices into the list.

const TYPED = [
  ...[Int8Array, Uint8Array, Uint8ClampedArray, Int16Array, Uint16Array, Int32Array, Uint32Array],
  ...[Float32Array, Float64Array, BigInt64Array, BigUint64Array],
];
const primitive = fc.oneof(
  fc.constantFrom(0, -0, 1, Number.NaN, Infinity, '', '1', 'u', '@0', '\ud800', '\ufffd', 0n, 1n, -1n),
  fc.constantFrom(true, false, null, undefined, Symbol('a'), Symbol('a'), Symbol('b'), Math.min, Math.max),
  fc.double(),
  fc.string({ unit: 'binary', maxLength: 6 }),
);
const child = fc.oneof(fc.record({ is: primitive }), fc.record({ link: fc.nat(5) }));
const key = fc.constantFrom('a', 'b', 'c', '0', '', '__proto__', 'a.b', '"]);throw 1;//');
const container = fc.record({
  kind: fc.constantFrom('plain', 'plain', 'bare', 'instance', 'Array', 'Array', 'Map', 'Set', 'Error'),
  children: fc.array(fc.tuple(key, child, child), { maxLength: 3 }),
});
const leaf = fc.record({
  kind: fc.constantFrom(...TYPED, 'ArrayBuffer', 'DataView', 'Buffer', 'Date', 'RegExp', 'Boxed'),
  words: fc.array(fc.constantFrom(0, 1, 1 << 31, 0x7ff80000, 0x7fc00000, -1), { maxLength: 4 }),
});
const node = fc.oneof({ arbitrary: container, weight: 3 }, { arbitrary: leaf, weight: 1 });
const recipe = fc.array(node, { minLength: 1, maxLength: 6 });

class Instance {}

function buildLeaf({ kind, words }) {
  const { buffer } = Int32Array.from([7, 7, ...words, ...(words.length % 2 ? [0] : [])]);
  if (kind === 'ArrayBuffer') return buffer.slice(8);
  if (kind === 'DataView') return new DataView(buffer, 8);
  if (kind === 'Buffer') return Buffer.from(buffer, 8);
  if (kind === 'Date') return new Date(words[0] ?? Number.NaN);
  if (kind === 'RegExp')
    return Object.assign(new RegExp(`${words[0]}`, words[1] ? 'g' : ''), { lastIndex: words[2] ?? 0 });
  if (kind === 'Boxed') return Object([words[0] ?? 0, `${words[0]}`, false, 1n, Symbol('a')][words.length]);
  return new kind(buffer, 8);
}

const CONTAINERS = {
  plain: () => ({}),
  bare: () => Object.create(null),
  instance: () => new Instance(),
  Array: () => [],
  Map: () => new Map(),
  Set: () => new Set(),
  Error: () => new Error('no'),
};

/** Without `cycles`, links only lead forward; `unshare` then makes a copy for each. */
function build(nodes, { cycles = false, unshare = false, reverseKeys = false }) {
  const made = new Map();
  const make = (index) => {
    if (made.has(index) && (cycles || !unshare)) return made.get(index);
    const { kind, children } = nodes[index];
    const object = children ? CONTAINERS[kind]() : buildLeaf(nodes[index]);
    made.set(index, object);
    const valueFor = ({ is, link }) => {
      if (link === undefined) return is;
      if (cycles) return make(link % nodes.length);
      return index + 1 + link < nodes.length ? make(index + 1 + link) : link;
    };
    const fields = new Map();
    for (const [name, first, second] of children ?? []) {
      if (kind === 'Array') object.push(valueFor(first));
      else if (kind === 'Set' && name !== 'a') object.add(valueFor(first));
      else if (kind === 'Map' && name !== 'a') object.set(valueFor(first), valueFor(second));
      else fields.set(name, valueFor(first));
    }
    for (const [name, value] of reverseKeys ? [...fields].reverse() : fields) {
      Object.defineProperty(object, name, { value, enumerable: true, writable: true, configurable: true });
    }
    return object;
  };
  return make(0);
}

/** The model: a canonical form, written from docs/reference/equality.md and sharing no code with the comparer. */
function model(state) {
  const childrenOf = (value) => {
    if (Array.isArray(value)) return ['Array', ...value];
    if (value instanceof ArrayBuffer) return ['ArrayBuffer', ...new Uint8Array(value)];
    if (value instanceof DataView) return ['DataView', ...new Uint8Array(value.buffer, value.byteOffset)];
    if (ArrayBuffer.isView(value)) return [value[Symbol.toStringTag], ...value];
    const tag = Object.prototype.toString.call(value);
    const keys =
      value instanceof String ? [] : Object.keys(value).filter((name) => value[name] !== undefined);
    const fields = keys.sort().flatMap((name) => [name, value[name]]);
    if (value instanceof Map) return [tag, value.size, ...[...value].flat(), ...fields];
    if (value instanceof Set) return [tag, value.size, ...value, ...fields];
    if (value instanceof RegExp) return [tag, String(value), value.lastIndex];
    if (value instanceof Error) return [tag, value.message, ...fields];
    return tag === '[object Object]' ? [tag, ...fields] : [tag, value.valueOf()];
  };
  const isLeaf = (value) => value === null || typeof value !== 'object';
  const loops = (value, above) =>
    !isLeaf(value) &&
    (above.includes(value) || childrenOf(value).some((next) => loops(next, [...above, value])));
  const cyclic = loops(state, []);
  const met = [];
  const canonical = (value) => {
    if (typeof value === 'function') return { callable: true };
    if (typeof value === 'symbol') return { symbol: value.description };
    if (isLeaf(value)) return value;
    if (cyclic && met.includes(value)) return { met: met.indexOf(value) };
    met.push(value);
    return childrenOf(value).map(canonical);
  };
  return canonical(state);
}

const style = fc.record({ cycles: fc.boolean(), unshare: fc.boolean(), reverseKeys: fc.boolean() });

/** A state and a near miss: two unrelated states would hardly ever be equal, or differ subtly. */
const pair = fc
  .tuple(recipe, style, style, fc.nat(), fc.nat(4), node, child)
  .map(([nodes, styleA, styleB, pick, edit, otherNode, otherChild]) => {
    const at = pick % nodes.length;
    const { children } = nodes[at];
    const edited = [
      nodes[at],
      otherNode,
      children
        ? { ...nodes[at], children: children.toReversed() }
        : { ...nodes[at], words: nodes[at].words.toReversed() },
      children?.length
        ? { ...nodes[at], children: children.with(0, children[0].with(1, otherChild)) }
        : otherNode,
      !children === !otherNode.children ? { ...nodes[at], kind: otherNode.kind } : otherNode,
    ][edit];
    return () => [build(nodes, styleA), build(nodes.with(at, edited), { ...styleB, cycles: styleA.cycles })];
  });

/** Every object has a twin, and each link leads to either: the two graphs unfold to the same tree. */
const rewiredPair = fc
  .tuple(recipe, fc.array(fc.nat(1), { minLength: 7, maxLength: 7 }))
  .map(([nodes, coins]) => () => {
    let tosses = 0;
    const toss = (end) =>
      end.link === undefined ? end : { link: (end.link % nodes.length) + nodes.length * coins[tosses++ % 7] };
    const twins = [...nodes, ...nodes].map(({ children, ...rest }) => ({
      ...rest,
      children: children?.map(([name, first, second]) => [name, toss(first), toss(second)]),
    }));
    return [nodes, twins].map((list) => build(list, { cycles: true }));
  });

describe('the digest and the diff', () => {
  test.each([
    ['near misses', pair, 4000],
    ['graphs that differ only in sharing', rewiredPair, 1000],
  ])(
    'agree with each other and with the model on %s',
    (_, pairs, numRuns) => {
      const digest = digesters();
      const outcomes = { true: 0, false: 0 };
      const property = fc.property(pairs, (states) => {
        const [a, b] = states();
        const equal = isDeepStrictEqual(model(a), model(b));
        outcomes[equal]++;
        expect([digest(a) === digest(b), diffIsEmpty(a, b)]).toEqual([equal, equal]);
      });
      fc.assert(property, { seed: 1, numRuns });
      expect(Math.min(outcomes.true, outcomes.false)).toBeGreaterThan(numRuns / 10);
    },
    60_000,
  );

  test.each([[['a']], [['*.b', 'c.0']], [['*.*.a', 'a.*', '0']], [['*.#0.key.a', '*.*.*']]])(
    'agree with each other when ignoring %j',
    (ignore) => {
      const digest = digesters(ignore);
      const property = fc.property(pair, (states) => {
        const [a, b] = states();
        const equal = digest(a) === digest(b);
        expect(diffIsEmpty(a, b, ignore)).toBe(equal);
        if (isDeepStrictEqual(model(a), model(b))) expect(equal).toBe(true);
      });
      fc.assert(property, { seed: 2, numRuns: 600 });
    },
    60_000,
  );

  test('give one digest on every path, wherever the buffer is flushed', () => {
    const digest = digesters();
    const property = fc.property(pair, fc.integer({ min: 16_000, max: 16_400 }), (states, bytes) => {
      const [a, b] = states();
      const [paddedA, paddedB] = [a, b].map((state) => [new Uint8Array(bytes), state]);
      expect(digest(paddedA) === digest(paddedB)).toBe(isDeepStrictEqual(model(a), model(b)));
    });
    fc.assert(property, { seed: 3, numRuns: 1000 });
  }, 60_000);
});

describe('flipping any one bit', () => {
  const flip = (view, bit) => {
    new Uint8Array(view.buffer)[bit >> 3] ^= 1 << (bit & 7);
  };

  test.each([1, 40, 700])(
    'of a number among %i entities is seen',
    (count) => {
      const digest = digesters();
      const property = fc.property(fc.double({ noNaN: true }), fc.nat(count - 1), (x, index) => {
        const [a, b] = [0, 1].map(() => Array.from({ length: count }, (_, id) => ({ id, at: { x } })));
        const digests = new Set([digest(a)]);
        let nans = 0;
        for (let bit = 0; bit < 64; bit++) {
          const bits = Float64Array.of(x);
          flip(bits, bit);
          b[index].at.x = bits[0];
          if (Number.isNaN(bits[0])) nans++;
          digests.add(digest(b));
          if (count < 100)
            expect(diffSnapshots(snapshot(a), snapshot(b)).differences).toMatchObject([
              { path: `${index}.at.x` },
            ]);
        }
        expect(digests.size).toBe(65 - Math.max(0, nans - 1));
      });
      fc.assert(property, { seed: 4, numRuns: 3 });
    },
    60_000,
  );

  test.each(TYPED)('of a %o is seen', (Kind) => {
    const digest = digesters();
    for (const length of [3, 67, 40_008 / Kind.BYTES_PER_ELEMENT]) {
      const array = new Kind(new Uint8Array(length * Kind.BYTES_PER_ELEMENT).fill(0x21).buffer);
      const before = array.slice();
      const digests = new Set([digest(array)]);
      const bits = 8 * array.byteLength;
      const stride = length > 67 ? 2003 : length > 3 ? 7 : 1;
      for (let bit = bits - 1; bit >= 0; bit -= stride) {
        flip(array, bit);
        digests.add(digest(array));
        if (length === 3) expect(diffIsEmpty(before, array)).toBe(false);
        flip(array, bit);
      }
      expect(digests.size).toBe(1 + Math.ceil(bits / stride));
    }
  });

  test('of a string, a key or a BigInt is seen', () => {
    const digest = digesters();
    const digests = new Set();
    for (let bit = 0; bit < 7 * 16; bit++) {
      const units = Uint16Array.of(0, 97, 0xd800, 0xdc00, 0xd800, 0xffff, 0);
      flip(units, bit);
      const text = String.fromCharCode(...units);
      for (const state of [{ text }, { [text]: 1 }, (1n << 200n) ^ (1n << BigInt(bit))])
        digests.add(digest(state));
    }
    expect(digests.size).toBe(3 * 7 * 16);
  });

  test('or any two, which might cancel, is seen in either half of the digest', () => {
    const digester = new Digester({ accelerator: specialise(simd) });
    const words = new Uint32Array(2);
    // Neighbours in one lane: 1 word apart in a short encoding, 16 in a long one.
    for (const [length, apart] of [
      [8, 1],
      [160, 16],
    ]) {
      const array = new Int32Array(length);
      const halves = [new Set(), new Set()];
      const position = (bit) => 32 * apart * (bit >> 5) + (bit & 31);
      for (let first = 0; first < 128; first++) {
        for (let second = 0; second < first; second++) {
          flip(array.fill(0), position(first));
          flip(array, position(second));
          digester.write(array, words, 0);
          for (const half of [0, 1]) halves[half].add(words[half]);
        }
      }
      expect(halves.map((half) => half.size)).toEqual([8128, 8128]);
    }
  });
});
