import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { project } from '../../../tests/verifier/project.ts';
import { PageScripts } from './page-scripts.ts';

function sourcesIn(files) {
  const { path } = project(files);
  const read = (name) => ({ file: path(name), bytes: readFileSync(path(name)) });
  const paths = Object.keys(files).map((name) => `/${name}`);
  const { map } = new PageScripts({ read }, paths, () => 'UTF-8').instrument(false);
  return map.sources.map(({ name, line }) => [name, line]);
}

const CALLS = 'maths.random();\nnow();\nfunction roll(maths) { return maths.random(); }';

test("a call through another classic script's alias is a source, unless a parameter hides that", () => {
  expect(sourcesIn({ 'a.js': CALLS, 'names.js': 'var maths = Math;\nnow = Date.now;' })).toEqual([
    ['Math.random', 1],
    ['Date.now', 2],
  ]);
});

test("a module's or a function's aliases are its own", () => {
  const hidden = { 'b.js': 'export const maths = Math;', 'c.js': '(function () { var now = Date.now; })();' };
  expect(sourcesIn({ 'a.js': CALLS, ...hidden })).toEqual([]);
});
