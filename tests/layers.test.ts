import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { expect, test } from 'vitest';

const SOURCE = join(import.meta.dirname, '..', 'src');

/** What each folder of src/ may import besides itself. A folder that is not here may import anything. */
const ALLOWED = {
  kernel: [],
  math: ['@stdlib'],
  trace: [],
  testing: ['kernel'],
  isle: ['kernel', 'math', 'testing'],
  verify: ['trace', 'valibot'],
  search: ['verify', 'trace', 'fast-check', 'tarn'],
  report: ['verify', 'trace', 'picocolors', 'uplot'],
};
/** The edge knows nothing of what is built on it, and the verifier nothing of the kernel. */
const FORBIDDEN = {
  node: ['cli', 'vitest', 'isle', 'testing'],
  cli: ['vitest', 'kernel', 'isle', 'testing'],
  vitest: ['cli', 'kernel'],
};

function importsOf(folder) {
  const files = readdirSync(join(SOURCE, folder), { recursive: true }).filter((file) =>
    /(?<!\.test)\.ts$/.test(file),
  );
  return files.flatMap((name) => {
    const file = join(SOURCE, folder, name);
    const specifiers = readFileSync(file, 'utf8').matchAll(
      /^(?:import|export|\}) (?:.* )?from '(.+)';$|\bimport\('(.+?)'\)|^import '(.+)';$/gm,
    );
    return Array.from(specifiers, ([, ...found]) => found.find(Boolean)).map((specifier) => ({
      file: `${folder}/${name}`,
      target: specifier.startsWith('.')
        ? relative(SOURCE, join(dirname(file), specifier)).split(sep)[0]
        : specifier.split('/')[0],
    }));
  });
}

test.each(Object.entries(ALLOWED))('%s imports only %j', (folder, allowed) => {
  const imports = importsOf(folder);
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter(({ target }) => ![folder, ...allowed].includes(target))).toEqual([]);
});

test.each(Object.entries(FORBIDDEN))('%s imports none of %j', (folder, forbidden) => {
  expect(importsOf(folder).filter(({ target }) => forbidden.includes(target))).toEqual([]);
});

test('outside the platform adapters, node/ does not import the kernel', () => {
  const users = importsOf('node').filter(({ target }) => target === 'kernel');
  expect(users.filter(({ file }) => !file.startsWith('node/platform'))).toEqual([]);
});

test('every folder has a rule', () => {
  const folders = readdirSync(SOURCE, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual(Object.keys({ ...ALLOWED, ...FORBIDDEN }).sort());
});
