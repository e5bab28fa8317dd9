import { diffSnapshots } from '../../state/diff.ts';
import { areEqual, Digester } from '../../state/digester.ts';
import type { Dump } from '../../state/dumps.ts';
import { isObject } from '../../state/kinds.ts';
import { formatPath, parsePath } from '../../state/path.ts';
import { snapshot } from '../../state/snapshot.ts';
import type { Comparison } from './results.ts';

/** Below this depth nothing is left out, so that the stack has room. */
const DEEPEST = 200;

/** Takes out of two states the parts that are plainly the same, so that only the rest is copied. Says whether that was all. */
function dropShared(a: unknown, b: unknown, depth = 0): boolean {
  if (!isObject(a) || !isObject(b) || Array.isArray(a) !== Array.isArray(b) || depth === DEEPEST)
    return Object.is(a, b);
  const [ours, theirs] = [a, b] as [Record<string, unknown>, Record<string, unknown>];
  // Lists of two lengths are matched up by their items, to tell an insertion from a change.
  if (Array.isArray(a) && a.length !== theirs.length) return false;
  const keys = Array.isArray(a) ? a.keys() : Object.keys(a);
  let isSame = Array.isArray(a) || Object.keys(a).length === Object.keys(b).length;
  const shared: (string | number)[] = [];
  for (const key of keys) {
    if (!Object.hasOwn(b, key) || !dropShared(ours[key], theirs[key], depth + 1)) isSame = false;
    else if (isObject(ours[key])) shared.push(key);
  }
  if (!isSame) for (const key of shared) ours[key] = theirs[key] = null;
  return isSame;
}

/** The first frame in which two dumps differ. */
export function compareDumps(a: Dump, b: Dump, ignore: readonly string[]): Comparison {
  const frames = Math.min(a.frames.length, b.frames.length);
  const lengths = `${a.file} has ${a.frames.length} states and ${b.file} has ${b.frames.length}, so only the first ${frames} were compared.`;
  const about = { format: 1, notes: a.frames.length === b.frames.length ? [] : [lengths] } as const;
  const digester = new Digester({ ignore });
  for (let frame = 0; frame < frames; frame++) {
    const expected = a.stateAt(frame);
    if (a.frames[frame] === b.frames[frame]) continue;
    const actual = b.stateAt(frame);
    if (dropShared(expected, actual) || areEqual(digester, expected, actual)) continue;
    const { differences, more } = diffSnapshots(snapshot(expected, { ignore }), snapshot(actual, { ignore }));
    const fields = [...new Set(differences.map(({ path }) => formatPath(parsePath(path).slice(0, 1))))];
    return {
      ...about,
      notes: [],
      verdict: 'diverged',
      parted: 'dump',
      frame,
      fields,
      differences,
      moreDifferences: more,
      differencesFrame: frame,
    };
  }
  return { ...about, notes: [...about.notes], verdict: 'match', frames };
}
