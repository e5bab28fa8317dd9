import type { NaNField } from '../../protocol/trace.ts';
import { anyIndex } from '../../state/path.ts';
import { accessAt } from './carry.ts';

/** A field counts as NaN, or as a number again, once it has been so for this many frames in a row. */
const LASTING_FRAMES = 3;
const MOST_WATCHED = { paths: 32, ofOneField: 3 };

interface Watched {
  readonly path: string;
  /** The path with `*` for each index. */
  readonly field: string;
  readonly frame: number;
  /** The frames in a row that it has been NaN, or if negative, a number. */
  streak: number;
  hasLasted: boolean;
}

/** Follows the fields of one run's state that have been NaN, to tell those that stay so from those that recover. */
export class NaNFields {
  private readonly watched = new Map<string, Watched>();
  private readonly recovered = new Set<string>();

  get isWatching(): boolean {
    return this.watched.size > 0;
  }

  watch(paths: readonly string[], frame: number): void {
    const { watched } = this;
    for (const path of paths) {
      const field = anyIndex(path);
      if (watched.size >= MOST_WATCHED.paths || watched.has(path) || this.recovered.has(field)) continue;
      if ([...watched.values()].filter((other) => other.field === field).length < MOST_WATCHED.ofOneField)
        watched.set(path, { path, field, frame, streak: 0, hasLasted: false });
    }
  }

  noteFrame(state: unknown): void {
    for (const one of this.watched.values()) {
      const value = accessAt(state, one.path)?.read();
      if (Number.isNaN(value)) one.streak = Math.max(one.streak, 0) + 1;
      else one.streak = typeof value === 'number' ? Math.min(one.streak, 0) - 1 : 0;
      one.hasLasted ||= one.streak >= LASTING_FRAMES;
      if (one.streak <= -LASTING_FRAMES) this.recovered.add(one.field);
      if (this.recovered.has(one.field)) this.watched.delete(one.path);
    }
  }

  result(): NaNField[] {
    const lasting = [...this.watched.values()].filter(({ hasLasted }) => hasLasted);
    return [
      ...lasting.map(({ field, path, frame }) => ({ field, lasting: { path, frame } })),
      ...Array.from(this.recovered, (field) => ({ field })),
    ];
  }
}
