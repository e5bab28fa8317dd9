import { expectDuration, expectString, show } from '../arguments.ts';
import { type FileSystem, IoError } from '../file-system.ts';
import { splitPath } from '../path.ts';
import { decodeUtf8, encodeUtf8 } from '../utf8.ts';
import type { FakeClock } from './fake-clock.ts';

interface FakeFile {
  readonly bytes: Uint8Array;
  readonly failAt: number;
  delayMs: number;
}

type Folder = Map<string, Folder | FakeFile>;

/** Files in memory, with the answers and the errors of a real disk. */
export class FakeIO implements FileSystem {
  private readonly root: Folder = new Map();
  private readonly clock: FakeClock | undefined;
  private totalBytes = 0;

  /** The clock is needed only for `setDelay`. */
  constructor(clock?: FakeClock) {
    if (clock !== undefined && typeof clock?.advance !== 'function')
      throw new TypeError(`clock must be a FakeClock, not ${show(clock)}. For files, use registerText.`);
    this.clock = clock;
  }

  get bytesRead(): number {
    return this.totalBytes;
  }

  registerText(path: string, text: string): this {
    expectString(`registerText(${show(path)}): text`, text);
    return this.registerBytes(path, encodeUtf8(text));
  }

  /** Adds or replaces a file. With `failAt` 0 or more, every read of it breaks off at that offset. */
  registerBytes(path: string, bytes: Uint8Array, failAt = -1): this {
    // An ArrayBuffer would be shared, not copied, and a string would become an empty file.
    if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
      throw new TypeError(`registerBytes(${show(path)}) needs a Uint8Array. For text, use registerText.`);
    }
    if (!Number.isInteger(failAt) || failAt < -1) {
      throw new RangeError(`failAt must be a byte offset, or -1 for never, not ${show(failAt)}.`);
    }
    const names = splitPath(path);
    const fileName = names.pop();
    let folder = this.root;
    for (const name of names) {
      const child = folder.get(name) ?? new Map();
      if (!(child instanceof Map)) throw new IoError('ENOTDIR', path);
      folder.set(name, child);
      folder = child;
    }
    if (fileName === undefined || folder.get(fileName) instanceof Map) throw new IoError('EISDIR', path);
    // Not `slice`: a Buffer's shares its memory.
    folder.set(fileName, { bytes: new Uint8Array(bytes), failAt, delayMs: 0 });
    return this;
  }

  /** Every read of the file, failing or not, advances the clock by `delayMs`. Nothing sleeps. */
  setDelay(path: string, delayMs: number): this {
    if (!this.clock) throw new Error('A delay needs a clock to advance. Use new FakeIO(clock).');
    expectDuration('delayMs', delayMs);
    this.findFile(path).delayMs = delayMs;
    return this;
  }

  exists(path: string): boolean {
    return typeof this.find(path) !== 'string';
  }

  readText(path: string): string {
    return decodeUtf8(this.readBytes(path));
  }

  readBytes(path: string): Uint8Array {
    const { bytes, failAt, delayMs } = this.findFile(path);
    this.clock?.advance(delayMs);
    if (failAt >= 0) {
      const offset = Math.min(failAt, bytes.length);
      throw new IoError('EIO', path, { offset, reason: `the read broke off at byte ${offset}` });
    }
    this.totalBytes += bytes.length;
    return bytes.slice();
  }

  list(dir: string): string[] {
    const found = this.find(dir);
    if (!(found instanceof Map)) throw new IoError(typeof found === 'string' ? found : 'ENOTDIR', dir);
    return Array.from(found, ([name, child]) => (child instanceof Map ? `${name}/` : name)).sort();
  }

  private findFile(path: string): FakeFile {
    const found = this.find(path);
    if (typeof found === 'string') throw new IoError(found, path);
    if (found instanceof Map) throw new IoError('EISDIR', path);
    return found;
  }

  private find(path: string): Folder | FakeFile | 'ENOENT' | 'ENOTDIR' {
    let found: Folder | FakeFile = this.root;
    for (const name of splitPath(path)) {
      if (!(found instanceof Map)) return 'ENOTDIR';
      const child: Folder | FakeFile | undefined = found.get(name);
      if (!child) return 'ENOENT';
      found = child;
    }
    return found;
  }
}
