import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { CHECKOUT } from './support/checkout.ts';

const SOURCE = join(CHECKOUT, 'src');

const SHARED = ['contract', 'state', 'replay', 'protocol'];

/** What each folder of src/ may import besides itself. `packages` stands for Node's modules and any package. */
const ALLOWED = {
  math: ['@stdlib'],
  kernel: ['math'],
  contract: [],
  page: ['contract'],
  state: ['contract'],
  replay: ['contract', 'state'],
  protocol: ['contract', 'state', 'valibot'],
  // It loads in a game under test and under Jest, so it takes single files that need nothing of Node.
  properties: [
    'contract',
    'state',
    'kernel',
    'fast-check',
    'protocol/random.ts',
    'verify/generate/inputs.ts',
    'vitest/settings.ts',
  ],
  options: [...SHARED, 'valibot', 'verify/results/report.ts'],
  instrument: [...SHARED, 'verify/reach/code-map.ts', 'packages'],
  sandbox: [...SHARED, 'packages'],
  verify: [...SHARED, 'options', 'valibot'],
  report: [...SHARED, 'verify', 'picocolors', 'uplot'],
  node: [...SHARED, 'instrument', 'options', 'verify', 'report', 'packages'],
  api: [...SHARED, 'options', 'verify', 'node', 'packages'],
  cli: [...SHARED, 'options', 'verify', 'report', 'node', 'api', 'packages'],
  vitest: [...SHARED, 'options', 'verify', 'report', 'node', 'api', 'packages'],
};

/** The kernel's suite has no rule, but may hold no circle either. */
const TEXTS = new Map(
  ['.', '../properties']
    .flatMap((folder) =>
      readdirSync(join(SOURCE, folder), { recursive: true }).map((file) => join(folder, file)),
    )
    .filter((file) => /(?<!\.test)\.ts$/.test(file))
    .map((file) => [file.replaceAll('\\', '/'), readFileSync(join(SOURCE, file), 'utf8')]),
);

/** Files of src/ and packages, imports of types included. */
function importsOf(file) {
  const matches = TEXTS.get(file).matchAll(
    /^(?:import|export|\}) (?:.* )?from '(.+)';$|\bimport\('(.+?)'\)|^import '(.+)';$/gm,
  );
  return Array.from(matches, ([, ...found]) => found.find(Boolean)).map((specifier) =>
    specifier.startsWith('.') ? posix.join(posix.dirname(file), specifier) : specifier,
  );
}

const importsUnder = (folder) =>
  [...TEXTS.keys()]
    .filter((file) => file.startsWith(`${folder}/`))
    .flatMap((file) => importsOf(file).map((target) => ({ file, target })));

test.each(Object.entries(ALLOWED))('%s imports only %j', (folder, allowed) => {
  const isAllowed = ({ file, target }) =>
    [folder, ...allowed].includes(target.split('/')[0]) ||
    allowed.includes(target) ||
    (!TEXTS.has(target) && (allowed.includes('packages') || file.startsWith('kernel/node/')));
  expect(importsUnder(folder).length).toBeGreaterThan(0);
  expect(importsUnder(folder).filter((found) => !isAllowed(found))).toEqual([]);
});

test('the kernel itself imports nothing, not even its doubles or its games', () => {
  const isCore = (file) => posix.dirname(file) === 'kernel';
  expect(importsUnder('kernel').filter(({ file, target }) => isCore(file) && !isCore(target))).toEqual([]);
});

test('every folder has a rule', () => {
  const folders = readdirSync(SOURCE, { withFileTypes: true }).filter((entry) => entry.isDirectory());
  expect(folders.map(({ name }) => name).sort()).toEqual(Object.keys(ALLOWED).sort());
});

test('no file imports itself by way of others, not even for a type', () => {
  const done = new Set();
  const circles = [];
  function visit(file, path) {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(' > '));
    else if (TEXTS.has(file) && !done.has(file)) {
      for (const target of importsOf(file)) visit(target, [...path, file]);
      done.add(file);
    }
  }
  for (const file of TEXTS.keys()) visit(file, []);
  expect(circles).toEqual([]);
});

test('no two files export a type or a class of the same name', () => {
  const names = [...TEXTS.values()].flatMap((text) =>
    Array.from(text.matchAll(/^export (?:interface|type|class) (\w+)/gm), ([, name]) => name),
  );
  expect(names.filter((name, index) => names.indexOf(name) < index)).toEqual([]);
});
