import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import * as portable from '../../src/math/portable.ts';
import { connectTo, type Engine } from '../../src/node/engines/engine.ts';
import { engineOrSkip, TEST_ENGINES } from './available.ts';

const PINNED = JSON.parse(readFileSync(new URL('./math-bits.json', import.meta.url), 'utf8'));
const NAMES = Object.keys(portable).sort();
const COUNT = Math.ceil(1_000_000 / NAMES.length);
const dir = mkdtempSync(join(tmpdir(), 'helio-test-'));
const outfile = join(dir, 'bits.mjs');
let onNode: ReturnType<typeof digestsOn> | undefined;

beforeAll(async () => {
  const entry = fileURLToPath(new URL('./math-bits.ts', import.meta.url));
  await build({ entryPoints: [entry], outfile, bundle: true, format: 'esm', platform: 'browser' });
});
afterAll(() => rmSync(dir, { recursive: true }));

async function digestsOn(engine: Engine) {
  const connection = connectTo(engine, outfile);
  onTestFinished(() => connection.close());
  const results = await connection.ask({ names: NAMES, count: COUNT });
  expect(results.map((result) => result.count)).toEqual(NAMES.map(() => COUNT));
  const column = (key: string) => Object.fromEntries(NAMES.map((name, i) => [name, results[i][key]]));
  return { portable: column('portable'), native: column('native') };
}

it.for(TEST_ENGINES)('a million arguments give the pinned bits on %s', async (name, context) => {
  const engine = await engineOrSkip(name, context);
  onNode ??= digestsOn(await engineOrSkip('node', context));
  const expected = await onNode;
  const actual = name === 'node' ? expected : await digestsOn(engine);
  // Pinned, since users' stored replays depend on these bits: on any machine, and after any update of stdlib.
  expect(actual.portable).toEqual(PINNED);
  // The control: the same digests do tell engines' own functions apart.
  if (engine.family !== 'V8') expect(actual.native).not.toEqual(expected.native);
});
