import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { transform } from 'esbuild';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { bundleMath } from '../../scripts/bundle-math.ts';
import { stdlib } from '../../src/math/stdlib.ts';
import { argumentsFor } from './math-arguments.ts';

const dist = mkdtempSync(join(tmpdir(), 'helio-test-'));
const read = (file: string) => readFileSync(join(dist, 'math', file), 'utf8');
beforeAll(() => bundleMath(dist));
afterAll(() => rmSync(dist, { recursive: true }));

it('uses only the Math functions that the standard defines exactly, and no **', () => {
  const code = read('stdlib.js');
  expect([...new Set(code.match(/\bMath\b\.?\w*/g))].sort()).toEqual(
    ['abs', 'ceil', 'floor', 'round', 'sqrt'].map((name) => `Math.${name}`),
  );
  expect(code).not.toContain('**');
});

it('gives the same bits as its source, with nothing but the language around it', async () => {
  const { code } = await transform(read('stdlib.js'), { format: 'iife', globalName: 'bundle' });
  const bundled = runInNewContext(`${code}; bundle.stdlib`);
  for (const name of Object.keys(stdlib)) {
    const all = [...argumentsFor(name, 500, 3)];
    expect(all.map((args) => bundled[name](...args))).toEqual(all.map((args) => stdlib[name](...args)));
  }
});

it('carries the licences', () => {
  const notices = read('THIRD-PARTY-NOTICES.txt');
  for (const text of [
    'Apache License',
    'Sun Microsystems',
    'Moshier',
    '@stdlib/math-base-special-rempio2 ',
  ]) {
    expect(notices).toContain(text);
  }
  expect(read('stdlib.js')).toMatch(/^\/\*!.*Stdlib Authors/);
});
