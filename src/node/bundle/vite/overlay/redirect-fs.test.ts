import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { bundle } from '../../esbuild.ts';

const [FILES, FOLDERS] = [
  ['a', 'new', 'art/b', 'art/new', 'art/deep/c', 'made/b'],
  ['art', 'art/deep', 'made'],
];
const [file, folder] = [fc.constantFrom(...FILES), fc.constantFrom(...FOLDERS)];
const call = fc.oneof(
  fc.tuple(fc.constantFrom('writeFile', 'appendFile'), file, fc.constantFrom('x', 'y')),
  fc.tuple(fc.constantFrom('copyFile', 'rename'), file, file),
  fc.tuple(fc.constantFrom('unlink', 'truncate'), file),
  fc.tuple(fc.constantFrom('mkdir', 'rm'), folder, fc.constant({ recursive: true })),
  fc.tuple(fc.constantFrom('mkdir', 'rmdir'), folder),
  fc.tuple(fc.constant('cp'), fc.constant('art'), fc.constant('made'), fc.constant({ recursive: true })),
  fc.constant(['rename', 'art', 'made']),
);
const calls = fc.array(fc.tuple(fc.constantFrom('sync', 'callback', 'promise'), call), {
  maxLength: 12,
  size: 'max',
});

/** Makes each list of calls in a folder of its own, and prints which failed and what can then be read there. */
const PROGRAM = `import fs from 'node:fs';
import { promisify } from 'node:util';
import { Overlay } from './overlay.ts';
import { redirectFs } from './redirect-fs.ts';
const [top, overlay] = process.argv.slice(2);
const lists = JSON.parse(fs.readFileSync(0, 'utf8'));
if (overlay) redirectFs(new Overlay(overlay));
const read = (path) => fs.statSync(path).isFile() ? fs.readFileSync(path, 'utf8') : fs.readdirSync(path).map((name) => [name, read(path + '/' + name)]);
const results = [];
for (const [index, list] of lists.entries()) {
  process.chdir(top + '/' + index);
  const failed = [];
  for (const [form, [name, ...args]] of list) {
    const act = form === 'sync' ? fs[name + 'Sync'] : form === 'promise' ? fs.promises[name] : promisify(fs[name]);
    failed.push(await (async () => act(...args))().then(() => false, () => true));
  }
  results.push({ list, failed, tree: read('.') });
}
console.log(JSON.stringify(results));`;

test('any calls of node:fs do over the overlay what they do on a disk, and leave the disk as it was', async () => {
  const top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'helio-overlay-')));
  onTestFinished(() => fs.rmSync(top, { recursive: true }));
  const program = join(top, 'program.mjs');
  await bundle({
    stdin: { contents: PROGRAM, resolveDir: import.meta.dirname },
    platform: 'node',
    write: true,
    outfile: program,
  });
  const lists = fc.sample(calls, { seed: 1, numRuns: 60 });
  for (const side of ['plain', 'covered'])
    for (const index of lists.keys()) {
      fs.mkdirSync(join(top, `${side}/${index}/art/deep`), { recursive: true });
      for (const name of ['a', 'art/b', 'art/deep/c'])
        fs.writeFileSync(join(top, `${side}/${index}/${name}`), name);
    }
  const run = (given, ...folders) =>
    JSON.parse(
      execFileSync(process.execPath, [program, ...folders.map((name) => join(top, name))], {
        input: JSON.stringify(given),
        encoding: 'utf8',
      }),
    );
  const onlyRead = lists.map(() => []);
  const before = run(onlyRead, 'covered');
  const [covered, plain] = [run(lists, 'covered', 'overlay'), run(lists, 'plain')];
  for (const index of lists.keys()) expect(covered[index]).toEqual(plain[index]);
  expect(run(onlyRead, 'covered')).toEqual(before);
});
