/** Read-only files under one root. Every method throws `IoError`, and takes any spelling of a path. */
export interface FileSystem {
  /** The total size of all successful reads. */
  readonly bytesRead: number;
  /** True for files and folders. */
  exists(path: string): boolean;
  /** UTF-8, without a leading byte order mark. Malformed bytes read as U+FFFD. */
  readText(path: string): string;
  /** A copy of the file's bytes. */
  readBytes(path: string): Uint8Array;
  /** The direct children, folders with a trailing `/`, sorted by code unit. */
  list(dir: string): string[];
}

const MEANINGS: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  EISDIR: 'a folder where a file is needed',
  ENOTDIR: 'a file where a folder is needed',
};

export class IoError extends Error {
  override readonly name = 'IoError';
  /** `ENOENT`, `EISDIR`, `ENOTDIR`, `EINVAL`, `EIO`, or another code from the disk. */
  readonly code: string;
  /** As the caller gave it. */
  readonly path: string;
  /** Where a read broke off. */
  readonly offset: number | undefined;

  constructor(code: string, path: string, details: { reason?: string; offset?: number } = {}) {
    super(`${code}: ${JSON.stringify(path)}: ${details.reason ?? MEANINGS[code] ?? 'cannot be read'}`);
    this.code = code;
    this.path = path;
    this.offset = details.offset;
  }
}
