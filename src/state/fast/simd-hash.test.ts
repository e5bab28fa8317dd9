import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import { expect, test } from 'vitest';
import { engineOrSkip } from '../../../tests/engines/available.ts';
import { findEngine } from '../../node/engines/find.ts';
import { DIGEST_ALGORITHM } from '../digester.ts';

const { algorithm, vectors } = JSON.parse(
  readFileSync(new URL('../../../fixtures/digest-vectors.json', import.meta.url), 'utf8'),
);

/** Digests every vector, plainly and accelerated, often enough for its encoders to be specialised. */
const program = buildSync({
  stdin: {
    resolveDir: import.meta.dirname,
    contents: `
      import { Digester, digestToHex } from '../digester.ts';
      import { canGenerate } from './generate.ts';
      import { loadAccelerator } from './simd-hash.ts';
      const states = [${vectors.map(({ state }) => `() => (${state})`)}];
      const accelerator = await loadAccelerator();
      const results = ${JSON.stringify(vectors)}.map(({ needs, ignore, fields, ...vector }, index) => {
        if (needs && !globalThis[needs]) return null;
        const [plain, quick] = [new Digester({ ignore }), new Digester({ ignore, accelerator })];
        const state = states[index]();
        const digests = new Set();
        const words = new Uint32Array(2);
        for (let round = 0; round < (vector.state.includes('00') ? 3 : 110); round++) {
          (round ? quick : plain).write(state, words, 0);
          digests.add(digestToHex(words, 0));
        }
        const named = quick.fields(state).map(({ name, digest }) => [name, digestToHex(digest, 0)]);
        return { ...vector, needs, ignore, digest: [...digests].join(), fields: fields && Object.fromEntries(named) };
      });
      const simd = accelerator.writer.floats.byteLength === 65536;
      console.log(JSON.stringify({ results, simd, generates: canGenerate() }));`,
  },
  bundle: true,
  format: 'esm',
  write: false,
}).outputFiles[0].text;

function check(command, args, expected) {
  const { results, ...abilities } = JSON.parse(
    execFileSync(command, args, { input: program, stdio: 'pipe' }),
  );
  expect(results).toEqual(vectors.map((vector, index) => (vector.needs && !results[index] ? null : vector)));
  expect(abilities).toEqual(expected);
}

test('the vectors are for this algorithm', () => {
  expect(algorithm).toBe(DIGEST_ALGORITHM);
});

test.each([
  [[], { simd: true, generates: true }],
  [['--disallow-code-generation-from-strings'], { simd: true, generates: false }],
  [['--jitless'], { simd: false, generates: true }],
])(
  'the pinned digests hold on Node with the flags %j',
  (flags, abilities) => {
    check(process.execPath, [...flags, '--input-type=module'], abilities);
  },
  30_000,
);

test('the pinned digests hold on Bun', async (context) => {
  await engineOrSkip('bun', context);
  const { path } = await findEngine('bun');
  check(path, ['run', '-'], { simd: true, generates: true });
}, 30_000);
