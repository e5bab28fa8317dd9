import type { NonFiniteField } from '../../protocol/trace.ts';
import { anyIndex } from '../../state/path.ts';
import { type NonFinite, nonFiniteIn } from '../../state/strict/inspect.ts';
import { accessAt } from './carry.ts';

/** A field counts as not finite, or as finite again, once it has been so for this many frames in a row. */
const LASTING_FRAMES = 3;
const MOST_WATCHED = { paths: 32, ofOneField: 3, everOfOneField: 12 };

/** One path in the present run. */
interface Watched {
  /** The path with `*` for each index. */
  readonly field: string;
  /** The frames in a row that it has not been finite, or if negative, that it has. */
  streak: number;
  /** It has been NaN or infinite in this run, and if `wasFinite`, was finite in the frame before. */
  hasLeft?: true;
  wasFinite: boolean;
  lasting?: NonFiniteField['lasting'];
}

/**
 * Follows the fields that have been NaN or infinite, to tell those that stay so from those that recover. A process's later
 * runs watch them from frame 0, which shows whether they began as finite numbers, and just when they stopped being so.
 */
export class NonFiniteFields {
  private readonly watched = new Map<string, Watched>();
  /** By field, the paths that have ever been watched. */
  private readonly seen = new Map<string, Set<string>>();
  /** Fields that have been infinite from their start, as a best time is. Watching is slow, so these are left alone. */
  private readonly startInfinite = new Set<string>();
  private recovered: NonFiniteField[] = [];

  get isWatching(): boolean {
    return this.watched.size > 0;
  }

  startRun(): void {
    for (const [path, { field }] of this.watched)
      this.watched.set(path, { field, streak: 0, wasFinite: false });
    this.recovered = [];
  }

  watch(found: readonly (readonly [path: string, value: NonFinite])[], frame: number): void {
    const { watched, seen, startInfinite } = this;
    for (const [path, value] of found) {
      const field = anyIndex(path);
      if (value === 'Infinity' && frame === 0) startInfinite.add(field);
      if (watched.size >= MOST_WATCHED.paths || (value === 'Infinity' && startInfinite.has(field))) continue;
      const paths = seen.get(field) ?? new Set();
      if (paths.has(path) || paths.size >= MOST_WATCHED.everOfOneField) continue;
      if ([...paths].filter((other) => watched.has(other)).length >= MOST_WATCHED.ofOneField) continue;
      seen.set(field, paths.add(path));
      watched.set(path, { field, streak: 0, wasFinite: false });
    }
  }

  noteFrame(frame: number, state: unknown): void {
    for (const [path, one] of this.watched) {
      const read = accessAt(state, path)?.read();
      const value = nonFiniteIn(read);
      if (value) {
        if (one.streak <= 0 && !one.lasting) one.wasFinite = one.streak < 0;
        one.streak = Math.max(one.streak, 0) + 1;
        const first = one.lasting?.frame ?? frame + 1 - one.streak;
        if (one.streak >= LASTING_FRAMES) one.lasting = { value, frame: first, wasFinite: one.wasFinite };
        one.hasLeft = true;
      } else
        one.streak = typeof read === 'number' || typeof read === 'string' ? Math.min(one.streak, 0) - 1 : 0;
      if (!one.hasLeft || one.streak > -LASTING_FRAMES) continue;
      this.recovered.push({ field: one.field, path });
      this.watched.delete(path);
    }
  }

  result(): NonFiniteField[] {
    const lasting = [...this.watched].flatMap(([path, { field, lasting }]) =>
      lasting ? { field, path, lasting } : [],
    );
    return [...lasting, ...this.recovered];
  }
}
