import type { Vitest } from 'vitest/node';
import { type FilesRead, stampOf, watchReads } from '../../node/files/reads.ts';

/** In watch mode, runs a test file again when a file of its games changes. */
export class Reruns {
  private readonly vitest: Vitest;
  private readonly config: Vitest['config'];
  private readonly stops = new Map<string, () => void>();

  constructor(vitest: Vitest) {
    this.vitest = vitest;
    this.config = vitest.config;
  }

  /** The stamps are from before each file was read, so an edit in the middle of a search counts too. */
  follow(testFile: string, files: FilesRead['files']): void {
    if (!this.config.watch) return;
    this.stops.get(testFile)?.();
    const stop = watchReads({ files }, () => {
      // vitest has restarted since.
      if (this.vitest.config !== this.config) return;
      // The next run may not get as far as saying what it uses.
      this.follow(testFile, new Map(Array.from(files.keys(), (file) => [file, stampOf(file)])));
      if (stampOf(testFile) !== 'missing') this.vitest.watcher.onFileChange(testFile);
    });
    this.stops.set(testFile, stop);
  }

  close(): void {
    for (const stop of this.stops.values()) stop();
    this.stops.clear();
  }
}
