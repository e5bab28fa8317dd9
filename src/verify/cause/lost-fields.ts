import { type AnyField, type WorldNote, withoutId } from '../../protocol/experiment.ts';
import { type Difference, diffSnapshots } from '../../state/diff.ts';
import { formatSlot } from '../../state/format.ts';
import { slotAt } from '../../state/lookup.ts';
import type { Snapshot } from '../../state/stored.ts';
import type { LostField } from '../results/report.ts';
import type { Attempt } from '../trial/trial-runner.ts';
import { PLAIN_OBJECT, SHARED_WITH } from './save-words.ts';

export const MAX_COMPARED = 200;

/** A field that saving and loading did not keep, and where it is. */
export interface Loss extends AnyField {
  readonly field: LostField;
  /** `load` has given it a value that is not that of a new world. */
  readonly isRecomputed?: boolean;
  /** It is listed only if an experiment shows that it matters, as a copy of a module's object seldom does. */
  readonly isOftenHarmless?: boolean;
}

function isRounded(before: number, after: number): boolean {
  const roundings = [0, 1, 2, 3, 4].map((digits) => Number(before.toFixed(digits)));
  if (Math.abs(after - before) <= 1e-4 * Math.abs(before)) return true;
  return (
    after !== 0 &&
    !Number.isInteger(before) &&
    [...roundings, Math.trunc(before), Math.floor(before)].includes(after)
  );
}

export function lostField({ path, expected, actual, change }: Difference): LostField {
  const [before, after] = [Number(expected), Number(actual)];
  let how: LostField['how'] = change ?? 'changed';
  if (!change && actual === 'null' && /^(-?Infinity|NaN|undefined)$/.test(expected)) how = 'turned-to-null';
  else if (!change && Number.isFinite(before) && Number.isFinite(after) && isRounded(before, after))
    how = 'precision-lost';
  return { path, before: expected, after: actual, how };
}

function valueAt(snapshot: Snapshot | undefined, path: string): string | undefined {
  const slot = snapshot && slotAt(snapshot, path);
  return snapshot && slot !== undefined ? formatSlot(snapshot, slot) : undefined;
}

function changedIn(
  of: AnyField['of'],
  saved: WorldNote,
  loaded: WorldNote,
  created: WorldNote | undefined,
): Loss[] {
  const [before, after] = [saved[of], loaded[of]];
  const differences =
    before && after ? diffSnapshots(before, after, MAX_COMPARED, { keyOrder: true }).differences : [];
  // An address in WebAssembly memory says nothing about what is there, and `unshared` tells of lost sharing.
  return differences
    .filter(({ path }) => !/(^|\.)(__wbg_ptr|ptr)$/.test(path))
    .filter(({ expected }) => !expected.startsWith(SHARED_WITH.object))
    .map((difference) => {
      const { path } = difference;
      const atFirst = valueAt(created?.[of], path);
      return {
        of,
        path,
        field: lostField({ ...difference, path: of === 'variable' ? withoutId(path) : path }),
        isRecomputed: atFirst !== undefined && atFirst !== valueAt(after, path),
      };
    });
}

function unshared(saved: WorldNote, loaded: WorldNote): Loss[] {
  // Loading may change the order of keys, and with it which of two paths comes first.
  const stillShared = new Set(
    loaded.sharing.flatMap(({ path, how, first }) => [`${how} ${path}`, `${how} ${first}`]),
  );
  return saved.sharing
    .filter(({ path, how }) => !stillShared.has(`${how} ${path}`))
    .slice(0, MAX_COMPARED)
    .map(({ path, how, first }) => ({
      of: 'world',
      path,
      field: { path, before: `${SHARED_WITH[how]} ${first}`, after: 'a copy', how: 'unshared' },
      isOftenHarmless: how === 'module',
    }));
}

/** Instances that have come back without their class. Most do no harm, as nothing calls their methods. */
function unclassed(saved: WorldNote, loaded: WorldNote): Loss[] {
  const kept = new Set(loaded.classes.map(([path]) => path));
  return saved.classes
    .filter(([path]) => path !== '' && !kept.has(path) && slotAt(loaded.world, path) !== undefined)
    .slice(0, MAX_COMPARED)
    .map(([path, name]) => ({
      of: 'world',
      path,
      field: { path, before: `an instance of ${name}`, after: PLAIN_OBJECT, how: 'changed' },
      isOftenHarmless: true,
    }));
}

/** What `save` itself has changed in the world, the first time that it changed anything. */
export function listChangesBySave({ second }: Attempt): Loss[] {
  const worlds = second?.observations?.worlds ?? [];
  for (const [at, after] of worlds.entries()) {
    const before = after.when === 'after saving' ? worlds[at - 1] : undefined;
    const changed = before ? changedIn('world', before, after, undefined) : [];
    if (changed.length > 0) return changed;
  }
  return [];
}

/** The whole world just before each save against the same just after each load; the first pair that differs. */
export function listLosses({ first, second }: Attempt): Loss[] {
  const worlds = [first, second].flatMap((trace) => trace?.observations?.worlds ?? []);
  const created = worlds.find(({ when }) => when === 'created');
  for (const loaded of worlds.filter(({ when }) => when === 'loaded')) {
    const saved = worlds.find(({ when, frame }) => when === 'saved' && frame === loaded.frame) ?? loaded;
    const isOrder = ({ field }: Loss) => field.how === 'reordered';
    const inWorld = changedIn('world', saved, loaded, created);
    // A world of closures shows its fields only through `observe`.
    const changed = inWorld.length > 0 ? inWorld : changedIn('state', saved, loaded, created);
    const losses = [
      ...changedIn('variable', saved, loaded, created),
      ...changed.filter((loss) => !isOrder(loss)),
      ...unshared(saved, loaded),
      ...changed.filter(isOrder),
      ...unclassed(saved, loaded),
    ];
    if (losses.length > 0) return losses;
  }
  return [];
}
