import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { RealClock, RealFileSystem } from '../src/kernel/node/index.ts';
import { family } from './runner/family.ts';

const { sample } = family(import.meta.url);

sample('the real clock reads the monotonic time, which no change to the date sets back', () => {
  const [beforeMs, readMs, afterMs] = [performance.now(), new RealClock().now(), performance.now()];
  assert.ok(beforeMs <= readMs && readMs <= afterMs);
});

/** `paths.test.ts` compares a real folder with FakeIO. This one holds what only a disk has. */
function onDisk(name: string, check: (io: RealFileSystem, outer: string) => void): void {
  if (process.platform === 'win32') return;
  sample(`on disk, ${name}`, () => {
    const outer = mkdtempSync(join(tmpdir(), 'helio-disk-'));
    try {
      for (const folder of ['root/empty', 'root/..dots', 'root-twin'])
        mkdirSync(join(outer, folder), { recursive: true });
      for (const file of ['root/file', 'root/..dots/file', 'root/back\\slash', 'root-twin/file'])
        writeFileSync(join(outer, file), file);
      const links = {
        inside: '..dots',
        alias: 'file',
        up: '..',
        twin: '../root-twin/file',
        absolute: join(outer, 'root-twin'),
        dangling: 'nowhere',
        loop: 'loop',
      };
      for (const [link, target] of Object.entries(links)) symlinkSync(target, join(outer, 'root', link));
      execFileSync('mkfifo', [join(outer, 'root/pipe')]);
      symlinkSync('root', join(outer, 'door'));
      check(new RealFileSystem(join(outer, 'door')), outer);
    } finally {
      rmSync(outer, { recursive: true });
    }
  });
}

onDisk('links that stay inside are followed, and a listing holds only what can be read', (io) => {
  assert.deepEqual(io.list(''), ['..dots/', 'alias', 'empty/', 'file', 'inside/']);
  assert.deepEqual([io.readText('alias'), io.readText('inside/file')], ['root/file', 'root/..dots/file']);
  assert.deepEqual([io.exists('empty'), io.list('empty')], [true, []]);
  // Node reads a small file into a pool that other Buffers share.
  assert.equal(io.readBytes('file').buffer.byteLength, 'root/file'.length);
});

onDisk('no link and no spelling leads out of the root, and a pipe is never read', (io, outer) => {
  const outside = ['twin', 'absolute/file', 'absolute/missing', 'up', 'up/root/file'];
  const refused = [
    ...outside.map((path) => [path, 'EACCES', /leads out of the root/] as const),
    ['pipe', 'EACCES', /neither a file nor a folder/],
    ['dangling', 'ENOENT', /no such file/],
    ['loop', 'ELOOP', /cannot be read/],
  ] as const;
  for (const [path, code, message] of refused) {
    assert.equal(io.exists(path), false);
    for (const method of ['list', 'readBytes'] as const)
      assert.throws(() => io[method](path), { name: 'IoError', code, path, message });
  }
  assert.throws(() => io.readText('../root-twin/file'), { code: 'EINVAL' });
  assert.equal(io.exists(join(outer, 'root-twin/file')), false);
});

onDisk('a root that is missing or a file is refused', (_, outer) => {
  const [missing, file] = [join(outer, 'missing'), join(outer, 'root/file')];
  assert.throws(() => new RealFileSystem(missing), { name: 'IoError', code: 'ENOENT', path: missing });
  assert.throws(() => new RealFileSystem(file), { name: 'IoError', code: 'ENOTDIR', path: file });
});
