import { readFileSync, realpathSync, statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { getOrInsert } from '../../contract/get-or-insert.ts';
import { Refusal } from '../../contract/refusal.ts';
import { isInside, withSlashes } from '../files/paths.ts';
import { currentReads, noteRead } from '../files/reads.ts';
import { shownPath } from '../files/source-lines.ts';

const MAX_FILE_BYTES = 2 ** 29;

/** What is served at one path. */
export interface SiteFile {
  readonly bytes: Buffer;
  /** Where it is on disk. For what a build has made, where that would have written it. */
  readonly file: string;
  /** It differs from the file on disk, but all that is left of that is on its own line. */
  readonly keepsLines?: boolean;
}

/** By path. A function is called when its file is first asked for. */
type Built = ReadonlyMap<string, SiteFile | (() => SiteFile)>;

/** As a browser would ask for a file of this folder. */
export function pathOf(folder: string, file: string): string {
  const escaped = withSlashes(relative(folder, file)).replace(/[%?#\\]/g, encodeURIComponent);
  return new URL(`http://localhost/${escaped}`).pathname;
}

function partsOf(path: string): string[] | undefined {
  try {
    const parts = decodeURIComponent(path).split(/[\\/]/).filter(Boolean);
    return parts.some((part) => part.startsWith('.') || part.includes('\0')) ? undefined : parts;
  } catch {
    return undefined;
  }
}

/**
 * All that a page may load: what a build has made, and the files of its folders. Hidden files are left out, and so are
 * links that lead elsewhere, except those by which a package manager installs. Each file is read once, so that an edit
 * in the middle of a search is not taken for a fault.
 */
export class SiteFiles {
  readonly folders: readonly string[];
  /** The steps of its build that were left out, any of which may have been meant to make a file. */
  readonly skippedSteps: readonly string[];
  /** The path under which its files are, as with Vite's `base`. It ends in a slash. */
  readonly base: string;
  private readonly built: Built;
  private readonly known = new Map<string, SiteFile | undefined>();
  private readonly reads = currentReads();

  constructor(
    folders: readonly string[],
    built: Built = new Map(),
    skippedSteps: readonly string[] = [],
    base = '/',
  ) {
    this.base = base;
    this.folders = folders;
    this.built = built;
    this.skippedSteps = skippedSteps;
    for (const folder of folders) this.reads?.folders.add(folder);
  }

  private readFrom(folder: string, parts: readonly string[]): SiteFile | undefined {
    let file = join(folder, ...parts);
    let size: number;
    try {
      noteRead(file, this.reads);
      if (statSync(file).isDirectory()) file = join(file, 'index.html');
      noteRead(file, this.reads);
      if (!parts.includes('node_modules') && !isInside(folder, realpathSync(file))) return undefined;
      const found = statSync(file);
      if (!found.isFile()) return undefined;
      size = found.size;
      if (size <= MAX_FILE_BYTES) return { bytes: readFileSync(file), file };
    } catch {
      return undefined;
    }
    throw new Refusal(`${shownPath(file)} has ${size} bytes, and a page's file may have ${MAX_FILE_BYTES}`);
  }

  read(path: string): SiteFile | undefined {
    return getOrInsert(this.known, path, () => {
      const own = path.startsWith(this.base) ? path.slice(this.base.length - 1) : path;
      const parts = partsOf(own);
      const built = this.built.get(own);
      let found = typeof built === 'function' ? built() : built;
      for (const folder of parts ? this.folders : []) found ??= this.readFrom(folder, parts as string[]);
      return found;
    });
  }
}
