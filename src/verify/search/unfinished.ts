import { countFrames } from '../../contract/case.ts';
import type { Context } from '../context.ts';
import type { Cases } from '../generate/cases.ts';
import { count, listed } from '../results/wording.ts';
import type { SearchSettings } from '../settings.ts';
import type { SearchState } from './state.ts';

/** A little more than it would have taken, in whole tens of seconds. */
const timeFor = (elapsedMs: number, times: number) =>
  `--time ${10 * Math.ceil((1.5 * times * elapsedMs) / 10_000)}`;

/** What the time kept a search from doing that a match would need, and what would finish it. */
export function whyUnfinished(
  { code }: Context,
  cases: Cases,
  state: SearchState,
  { shard }: SearchSettings,
  elapsedMs: number,
): string | undefined {
  const { examples, levels } = cases;
  const isOurs = (index: number) => index % shard.count === shard.index - 1;
  const matches = examples.flatMap(({ name, case: { inputs } }, index) =>
    isOurs(index)
      ? {
          name: JSON.stringify(name),
          share: Math.min(1, (state.exampleFrames.get(index) ?? 0) / countFrames(inputs)),
        }
      : [],
  );
  const unfinished = matches.filter(({ share }) => share < 1);
  if (unfinished.length > 0) {
    const played = matches.reduce((sum, { share }) => sum + share, 0);
    return `time ran out before the end of ${unfinished.length === 1 ? 'the example' : 'the examples'} ${listed(unfinished.map(({ name }) => name))}; allow more, as with ${timeFor(elapsedMs, matches.length / Math.max(played, 0.01))}`;
  }
  const ours = levels.filter((_, turn) => isOurs(examples.length + turn));
  const unplayed = ours.filter((level) => !state.playedLevels.has(level));
  if (unplayed.length > 0)
    return `time ran out before ${count(unplayed.length, 'level')} of ${levels.length} got played: ${listed(unplayed)}; name one with --level, or allow more, as with ${timeFor(elapsedMs, ours.length / Math.max(1, ours.length - unplayed.length))}`;
  const unvaried = state.tested.unvaried(code?.sources ?? []);
  return unvaried.length === 0
    ? undefined
    : `time ran out before ${listed(unvaried)} could be varied; allow more, as with ${timeFor(elapsedMs, 2)}`;
}
