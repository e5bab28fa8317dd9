import { cpSync, mkdirSync, type Stats, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isInside, realPath } from '../../../files/paths.ts';

import { foldersUp } from '../../packages.ts';

export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A copy-on-write layer over the whole disk, kept in one temporary folder. All paths are absolute. */
export class Overlay {
  readonly folder: string;
  private readonly removed = new Set<string>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Where what is written to `path` is kept. */
  stored(path: string): string {
    return isInside(this.folder, path) ? path : join(this.folder, 'disk', path.replace(/^(\w):/, '$1'));
  }

  /** Hides what the disk has at or under `path`. */
  remove(path: string): void {
    if (path !== this.stored(path)) this.removed.add(path);
  }

  isRemoved(path: string): boolean {
    return (
      this.removed.size > 0 &&
      !isInside(this.folder, path) &&
      foldersUp(path).some((one) => this.removed.has(one))
    );
  }

  /** A folder that both layers have is read from the disk. */
  forReading(path: string): string {
    const stored = this.stored(path);
    const stats = statsOf(stored);
    return this.isRemoved(path) || (stats && !(stats.isDirectory() && statsOf(path))) ? stored : path;
  }

  /** The stored path, with the folder around it and a copy of the disk's file, if those exist. */
  forWriting(path: string): string {
    const stored = this.stored(path);
    if (!isInside(this.folder, realPath(stored)))
      throw new Error(`${path} is not written, as it is behind a link`);
    if (stored === path || statsOf(stored)) return stored;
    if (statsOf(this.forReading(dirname(path)))) mkdirSync(dirname(stored), { recursive: true });
    const stats = statsOf(this.forReading(path));
    if (stats?.isFile()) cpSync(path, stored, { dereference: true });
    else if (stats?.isDirectory()) mkdirSync(stored);
    // A device, such as /dev/null, keeps nothing.
    else if (stats) return path;
    return stored;
  }

  /** Likewise, with all that a folder has on the disk. */
  whole(path: string): string {
    const stored = this.forWriting(path);
    if (this.forReading(path) !== stored && statsOf(path)?.isDirectory())
      cpSync(path, stored, { recursive: true, force: false, filter: (inner) => !this.isRemoved(inner) });
    return stored;
  }
}
