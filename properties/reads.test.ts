import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { fileBytes } from '../src/properties/files.ts';
import { brokenFiles, fileTrees, spelledPaths } from '../src/properties/index.ts';
import { foldersOf } from './generators/files.ts';
import { family } from './runner/family.ts';

const { property, sample } = family(import.meta.url);

property(
  'every read of a broken file fails with the path as given and the offset, at most its length',
  { path: spelledPaths(), file: brokenFiles() },
  ({ path, file: { bytes, failAt } }, { FakeIO }) => {
    const io = new FakeIO().registerBytes(path.plain, Uint8Array.from(bytes), failAt);
    const error = {
      name: 'IoError',
      code: 'EIO',
      path: path.spelled,
      offset: Math.min(failAt, bytes.length),
      message: new RegExp(`broke off at byte ${Math.min(failAt, bytes.length)}$`),
    };
    for (const method of ['readBytes', 'readText', 'readBytes'] as const) {
      assert.throws(() => io[method](path.spelled), error);
    }
  },
);

property(
  'a failing read disturbs no other file, no listing and no count of bytes',
  { files: fileTrees(), broken: fc.nat(9), failAt: fc.nat(40) },
  ({ files, broken, failAt }, { FakeIO }) => {
    const victim = files[broken % files.length];
    const [io, sound] = [new FakeIO(), new FakeIO()];
    for (const file of files) {
      io.registerBytes(file.plain, Uint8Array.from(file.bytes), file === victim ? failAt : -1);
      sound.registerBytes(file.plain, Uint8Array.from(file.bytes));
    }
    let total = 0;
    for (const file of [...files, ...files]) {
      assert.ok(io.exists(file.spelled));
      if (file === victim) assert.throws(() => io.readBytes(file.spelled), { code: 'EIO' });
      else {
        assert.deepEqual([...io.readBytes(file.spelled)], file.bytes);
        total += file.bytes.length;
      }
      assert.equal(io.bytesRead, total);
    }
    for (const folder of foldersOf(files)) assert.deepEqual(io.list(folder), sound.list(folder));
  },
);

property(
  'bytes are copied in and out, also from a Node Buffer',
  { bytes: fileBytes(), asBuffer: fc.boolean() },
  ({ bytes, asBuffer }, { FakeIO }) => {
    // Not an inversion, which the second write would undo if both reached the same memory.
    const scribble = (array: Uint8Array) => array.set(array.map((byte) => byte + 1));
    const given = asBuffer ? Buffer.from(bytes) : Uint8Array.from(bytes);
    const io = new FakeIO().registerBytes('file', given);
    scribble(given);
    scribble(io.readBytes('file'));
    assert.deepEqual([...io.readBytes('file')], bytes);
  },
);

property(
  'a delay advances the fake clock at each read of its file, failing or not',
  { delayMs: fc.nat(1e9), reads: fc.array(fc.constantFrom('slow', 'fast', 'broken')) },
  ({ delayMs, reads }, { FakeClock, FakeIO }) => {
    const clock = new FakeClock(0);
    const io = new FakeIO(clock).registerText('slow', 'a').registerText('fast', 'b');
    io.registerBytes('broken', new Uint8Array(1), 0).setDelay('slow', delayMs).setDelay('./broken', delayMs);
    for (const path of reads) {
      if (path === 'broken') assert.throws(() => io.readText(path), { code: 'EIO' });
      else io.readText(path);
    }
    assert.equal(clock.now(), delayMs * reads.filter((path) => path !== 'fast').length);
  },
);

sample(
  'what is not bytes is refused, and so is a delay without a file or a clock',
  ({ FakeClock, FakeIO }) => {
    const io = new FakeIO(new FakeClock()).registerText('file', '');
    for (const bad of ['text', new ArrayBuffer(1), new Uint16Array(1)]) {
      assert.throws(() => io.registerBytes('a', bad as never), /needs a Uint8Array/);
    }
    assert.throws(() => io.setDelay('a', 1), { code: 'ENOENT' });
    assert.throws(() => new FakeIO().registerText('file', '').setDelay('file', 1), /needs a clock/);
  },
);
