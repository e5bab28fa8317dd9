import { readdirSync } from 'node:fs';
import { afterEach, expect, test, vi } from 'vitest';
import counterexamples from '../../fixtures/counterexamples.json' with { type: 'json' };
import * as faultyKernels from '../../fixtures/faulty-kernels/index.ts';
import type { Claim } from '../../properties/runner/claim.ts';
import { realSubject } from '../../properties/runner/subject.ts';
import { USUAL_RUNS } from '../../src/properties/plan.ts';
import { declaringWith } from '../../src/properties/property.ts';
import { findCounterexample } from '../../src/properties/search.ts';

// The property files are loaded as they are, but hand their properties to this list and not to vitest.
const properties = vi.hoisted((): Claim[] => []);
vi.mock('../../properties/runner/register.ts', () => ({
  register: (claim: Claim) => properties.push(claim),
}));
const files = readdirSync(new URL('../../properties', import.meta.url));
for (const file of files.filter((name) => name.endsWith('.test.ts'))) {
  await import(`../../properties/${file.replace('.test.ts', '')}.test.ts`);
}

const variants = { ...faultyKernels };

type Variant = keyof typeof variants;

function propertyNamed(part: string) {
  const matches = properties.filter(({ name }) => name.includes(part));
  expect(matches.map(({ name }) => name)).toHaveLength(1);
  return matches[0];
}

const subjectWith = (variant: Variant) => ({ ...realSubject, ...variants[variant]() });

function search(variant: Variant, part: string, seed: number, stored: unknown[] = []) {
  const declared = [];
  propertyNamed(part).declare(
    declaringWith((property) => declared.push(property)),
    subjectWith(variant),
    stored,
  );
  return findCounterexample(declared[0], { seed, runs: USUAL_RUNS });
}

const ONE_STEP = 'level: ""\ninputs: 1 × {dx: 1, dz: 0}';

/** A case of the network's model with exactly these steps. */
const steps = (...types: string[]) =>
  new RegExp(`^latency: .*\\nsteps: \\[${types.map((type) => `\\{type: "${type}"[^}]*\\}`).join(', ')}\\]$`);

/** The fault, the property that catches it, and the minimal case: a pattern where several are as small. */
const SHRUNK: [Variant, string, string | RegExp][] = [
  ['clampBeforeIntegrate', 'on floats, the cube is where', 'inputs: 241 × {dx: 1, dz: 0}'],
  ['clampBeforeIntegrate', "in fixed point, the cube's x and z", 'inputs: 241 × {dx: 1, dz: 0}'],
  [
    'clampPerDisplayFrame',
    'on Glimmer Isle, any pacing',
    /^level: ""\ninputs: 241 × \{dx: 1, dz: 0\}\npacingMs: \[[\d.]+(, [\d.]+)?\]$/,
  ],
  ['randomInSubsystem', 'on Glimmer Isle, the same level', ONE_STEP],
  ['wallClockStep', 'on Glimmer Isle, the same level', ONE_STEP],
  ['reusedKernel', 'on Glimmer Isle, the same level', 'level: ""\ninputs: 1 × {dx: 0, dz: 0}'],
  [
    'sharedBetweenKernels',
    'on Glimmer Isle, another kernel',
    /^level: ""\ninputs: 2 × \{dx: [01], dz: 0\}\notherLevel: ""\notherInputs: (\[\]|1 × \{dx: 1, dz: 0\})$/,
  ],
  ['saveWithoutStreams', 'on Wild Isle, a save', 'level: ""\nbefore: 1 × {dx: 0, dz: 0}\nafter: []'],
  ['renderDrawsFromStream', 'on Wild Isle, drawing', 'level: ""\ninputs: []'],
  ['splitSharesState', 'child made by split', /^seed: 0\nlabels: \[""\]\nturns: \[\d, \d\]$/],
  ['streamByCreationOrder', 'named streams ignore', 'seed: 0\nlabels: [""]\nparentDraws: 1'],
  ['moduloBias', 'draws again exactly', 'seed: 0\nspan: 3221225472'],
  ['missedBackslash', 'every spelling', /^path: \{plain: "a(\/a)?", spelled: ".*\\.*"\}$/],
  ['failAtZeroIsNever', 'every read of', 'path: {plain: "a", spelled: "a"}\nfile: {bytes: [], failAt: 0}'],
  ['aliasedBytes', 'bytes are copied', 'bytes: [0]\nasBuffer: true'],
  ['keptByteOrderMark', 'text is written', 'text: ""\nbytes: [239, 187, 191]'],
  ['slotKeepsGeneration', 'the slot map agrees', 'insert(), remove(0), insert()'],
  [
    'restoreSortsFreeSlots',
    'the world agrees',
    /^insert\(\), insert\(\), remove\(\d\), remove\(0\), save\(\), restore\(\)$/,
  ],
  ['saveSharesData', "an entity's data comes", 'stats: {}\ndespawns: false'],
  ['naiveAccumulator', 'differences of a 60 Hz clock', 'startMs: 0'],
  ['naiveClock', 'a second of frames', 'hertz: 60\nstartMs: 0'],
  ['drawOutsidePass', 'NullRHI records', 'draw(0, 0)'],
  ['dropLosesAll', 'the network agrees', steps('send', 'send', 'drop')],
  ['reorderDoesNothing', 'the network agrees', steps('send', 'send', 'reorder')],
  ['duplicateIgnoresItsTime', 'the network agrees', steps('send', 'duplicate')],
  ['sharedMessage', 'a message is copied', 'bytes: [0]'],
];

afterEach(() => vi.restoreAllMocks());

test.each(SHRUNK)(
  '%s is caught by "%s...", and shrinks to its minimal case',
  async (variant, part, minimal) => {
    // On a real clock, two runs of one step now and then take equally long. This one keeps slowing down.
    let readings = 0;
    if (variant === 'wallClockStep')
      vi.spyOn(performance, 'now').mockImplementation(() => (++readings) ** 2 / 1e6);
    for (const seed of [1, 2, 3]) {
      const text = (await search(variant, part, seed))?.text;
      if (typeof minimal === 'string') expect(text).toBe(minimal);
      else expect(text).toMatch(minimal);
    }
  },
);

test('every faulty variant is put to the test', () => {
  const tested = new Set(SHRUNK.map(([variant]) => variant));
  expect([...tested].sort()).toEqual(Object.keys(variants).sort());
  expect(tested.size).toBeGreaterThanOrEqual(15);
});

test('clamping before integrating shrinks to one direction held for 241 frames, on every seed', async () => {
  for (let seed = 1; seed <= 200; seed++) {
    const found = await search('clampBeforeIntegrate', "on floats, the cube's x and z", seed);
    expect(found?.text, `seed ${seed}`).toBe('inputs: 241 × {dx: 1, dz: 0}');
    expect(String(found?.error)).toContain('At frame 241, x = 8.033333333333315');
  }
});

test('a difference between two runs names its frame and its fields', async () => {
  const found = await search('clampPerDisplayFrame', 'on Glimmer Isle, any pacing', 1);
  expect(String(found?.error)).toContain(
    'The runs part at frame 241.\n  x: expected 8, got 8.033333333333315',
  );
});

test.each([
  ['clampBeforeIntegrate', 0],
  ['clampPerDisplayFrame', 1],
  ['failAtZeroIsNever', 2],
  ['aliasedBytes', 3],
  ['slotKeepsGeneration', 4],
] as const)('%s is caught by its stored counterexample before any search', async (variant, at) => {
  const { property, value } = counterexamples[at] as (typeof counterexamples)[number];
  expect((await search(variant, property, 1, [value]))?.place).toEqual({ kind: 'stored', index: 0 });
});

test('a stored case that passes shifts no path', async () => {
  const passing = { inputs: [] };
  const [plain, withStored] = await Promise.all(
    [[], [passing, passing]].map(
      async (stored) =>
        (await search('clampBeforeIntegrate', 'on floats, the cube is where', 7, stored))?.place,
    ),
  );
  expect(plain?.kind).toBe('generated');
  expect(withStored).toEqual(plain);
});

test('every stored counterexample belongs to a property that searches', () => {
  const names = properties.filter((claim) => 'declare' in claim).map(({ name }) => name);
  for (const { property } of counterexamples) expect(names).toContain(property);
});

test('no two have one name, so that -t selects one property', () => {
  expect(new Set(properties.map(({ name }) => name)).size).toBe(properties.length);
});
