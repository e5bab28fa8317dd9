import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import * as fc from 'fast-check';
import { type FileSystem, IoError, normalizePath } from '../src/kernel/index.ts';
import { RealFileSystem } from '../src/kernel/node/index.ts';
import { fileBytes, isInside } from '../src/properties/files.ts';
import { fileTrees, spelledPaths, type TreeFile } from '../src/properties/index.ts';
import { foldersOf, wildPath } from './generators/files.ts';
import { anyName } from './generators/texts.ts';
import { family } from './runner/family.ts';
import type { Subject } from './runner/subject.ts';

const { property, sample } = family(import.meta.url);

const METHODS = ['exists', 'readText', 'readBytes', 'list'] as const;

function fakeWith({ FakeIO }: Subject, files: readonly TreeFile[]) {
  return files.reduce(
    (io, { spelled, bytes }) => io.registerBytes(spelled, Uint8Array.from(bytes)),
    new FakeIO(),
  );
}

function outcomeOf(action: () => unknown) {
  try {
    return { answer: action() };
  } catch (error) {
    if (!(error instanceof IoError)) throw error;
    return { code: error.code, path: error.path, offset: error.offset, message: error.message };
  }
}

property(
  'every spelling of a path reaches the one file',
  { path: spelledPaths() },
  ({ path }, { FakeIO }) => {
    assert.equal(normalizePath(path.spelled), path.plain);
    assert.equal(new FakeIO().registerText(path.plain, 'found').readText(path.spelled), 'found');
    const replaced = new FakeIO().registerText(path.plain, 'old').registerText(path.spelled, 'new');
    assert.equal(replaced.readText(path.plain), 'new');
  },
);

property('normalizing twice changes nothing, and leaves only plain names', { path: wildPath }, ({ path }) => {
  const outcome = outcomeOf(() => normalizePath(path));
  if (typeof outcome.answer !== 'string') {
    assert.deepEqual([outcome.code, outcome.path], ['EINVAL', path]);
    return;
  }
  assert.equal(normalizePath(outcome.answer), outcome.answer);
  assert.doesNotMatch(outcome.answer, /\\|\/\/|^\/|\/$|(^|\/)\.\.?(\/|$)/);
});

property(
  'list() and exists() agree with a model of the tree',
  { files: fileTrees() },
  ({ files }, subject) => {
    const io = fakeWith(subject, files);
    for (const folder of foldersOf(files)) {
      const children = files
        .filter(({ plain }) => isInside(plain, folder))
        .map(({ plain }) => plain.slice(folder ? folder.length + 1 : 0).replace(/\/.*/, '/'));
      const expected = [...new Set(children)].sort((a, b) => (a < b ? -1 : 1));
      assert.deepEqual(io.list(folder), expected);
      assert.ok(io.exists(folder) && !io.exists(`${folder}/missing`));
      assert.throws(() => io.list(`${folder}/missing`), { code: 'ENOENT' });
      assert.throws(() => io.readBytes(folder), { code: 'EISDIR', path: folder, message: /a folder where/ });
    }
    for (const { plain } of files) {
      assert.ok(io.exists(plain) && !io.exists(`${plain}/under`));
      assert.throws(() => io.list(plain), { code: 'ENOTDIR', path: plain, message: /a file where/ });
    }
  },
);

property(
  'registering a file where a folder is, or under a file, is refused and changes nothing',
  { files: fileTrees() },
  ({ files }, subject) => {
    const io = fakeWith(subject, files);
    const listings = () => foldersOf(files).map((folder) => io.list(folder));
    const before = listings();
    for (const path of foldersOf(files))
      assert.throws(() => io.registerText(path, ''), { code: 'EISDIR', path });
    for (const { spelled } of files) {
      assert.throws(() => io.registerText(`${spelled}/new/file`, ''), { code: 'ENOTDIR' });
    }
    assert.deepEqual(listings(), before);
  },
  0.5,
);

property(
  'FakeIO and a real temporary folder give the same answers and the same errors',
  {
    files: fileTrees(),
    others: fc.array(
      fc.oneof(
        spelledPaths().map(({ spelled }) => spelled),
        wildPath,
      ),
    ),
  },
  ({ files, others }, subject) => {
    const root = mkdtempSync(join(tmpdir(), 'helio-paths-'));
    try {
      for (const { plain, bytes } of files) {
        mkdirSync(dirname(join(root, plain)), { recursive: true });
        writeFileSync(join(root, plain), Uint8Array.from(bytes));
      }
      const [fake, real] = [fakeWith(subject, files), new RealFileSystem(root)];
      const known = [...files.flatMap(({ spelled }) => [spelled, `${spelled}/a`]), ...foldersOf(files)];
      // The last is longer than any system allows a whole path to be.
      for (const path of [...known, ...others, 'missing/'.repeat(600)]) {
        const ask = (io: FileSystem) => METHODS.map((method) => outcomeOf(() => io[method](path)));
        assert.deepEqual(ask(fake), ask(real));
      }
      assert.equal(fake.bytesRead, real.bytesRead);
    } finally {
      rmSync(root, { recursive: true });
    }
  },
  0.3,
);

property(
  'text is written and read as Node does it, byte order mark and broken sequences included',
  { text: anyName, bytes: fileBytes() },
  ({ text, bytes }, { FakeIO }) => {
    const raw = Uint8Array.from(bytes);
    const io = new FakeIO().registerText('text', text).registerBytes('bytes', raw);
    assert.ok(Buffer.from(text).equals(io.readBytes('text')));
    assert.equal(io.readText('text'), new TextDecoder().decode(Buffer.from(text)));
    assert.equal(io.readText('bytes'), new TextDecoder().decode(raw));
  },
  3,
);

sample('on both sides of every limit of UTF-8, and in a long file, text is as Node has it', ({ FakeIO }) => {
  const around = (limits: number[]) => limits.flatMap((limit) => [limit - 1, limit]);
  const io = new FakeIO();
  for (const point of around([0x80, 0x800, 0xd800, 0xe000, 0x10000, 0x10ffff])) {
    const text = String.fromCodePoint(point);
    assert.deepEqual([...io.registerText('a', text).readBytes('a')], [...Buffer.from(text)]);
  }
  const leads = around([0x80, 0xc2, 0xe0, 0xe1, 0xed, 0xee, 0xf0, 0xf1, 0xf4, 0xf5]);
  const sequences = leads.flatMap((lead) =>
    around([0x80, 0x90, 0xa0, 0xc0]).map((next) => [lead, next, 0x80, 0x80]),
  );
  const nearMarks = [0, 1, 2].map((at) => [0xef, 0xbb, 0xbf].with(at, 0x61));
  // More characters than a function can take arguments.
  for (const bytes of [...sequences, ...nearMarks, new Uint8Array(150_000)]) {
    const raw = new Uint8Array(bytes);
    assert.ok(
      io.registerBytes('a', raw).readText('a') === new TextDecoder().decode(raw),
      `${raw.slice(0, 4)}`,
    );
  }
});

sample('the root has many spellings, and paths that no disk can hold are refused', ({ FakeIO }) => {
  const io = new FakeIO();
  for (const root of ['', '.', './', '/', '\\', 'a/..'])
    assert.deepEqual([io.exists(root), io.list(root)], [true, []]);
  const longest = ['n'.repeat(255), `${'é'.repeat(127)}n`, '岛'.repeat(85), `${'🌊'.repeat(63)}nnn`];
  for (const name of longest) assert.equal(normalizePath(name), name);
  const refused = [
    [/above the root/, '..', '/..', 'a/../../a'],
    [/a NUL/, 'a\0'],
    [/a lone surrogate/, '\ud800', 'a\udc00/..'],
    [/longer than 255 bytes/, ...longest.map((name) => `${name}n`)],
  ] as const;
  for (const [message, ...paths] of refused) {
    for (const path of paths) {
      for (const method of METHODS)
        assert.throws(() => io[method](path), { name: 'IoError', code: 'EINVAL', path, message });
      assert.throws(() => io.registerText(path, ''), { code: 'EINVAL', path });
    }
  }
});
