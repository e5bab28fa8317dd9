import type { Case } from '../../contract/case.ts';
import type { Write } from '../../protocol/experiment.ts';
import { writesOf } from '../cause/code-lines.ts';
import type { Context } from '../context.ts';
import { playTo } from '../recordings/digests.ts';
import type { Location } from '../results/report.ts';

/** Each takes a run of both versions. */
const MAX_FIELDS = 8;

/** The first write after which the versions hold different values. A version that makes no such write has no entry. */
export interface PartingWrite {
  path: string;
  old?: Location & { value: string };
  today?: Location & { value: string };
}

/** For each path, the changes that it goes through in the frame. */
async function watchFields(context: Context, played: Case, frame: number, paths: readonly string[]) {
  const runner = context.runners.open(undefined, ['code']);
  const found: Write[][] = [];
  try {
    for (const path of paths) {
      const experiment = { writes: { of: 'state', path, after: frame - 1 } } as const;
      found.push(writesOf(await playTo(runner, played, frame, { experiment })));
    }
    return found;
  } finally {
    await runner.close();
  }
}

/** Of the fields that differ in `frame`, the one that went wrong first, since the others may follow from it. */
export async function findPartingWrite(
  versions: { old: Context; today: Context },
  played: Case,
  frame: number,
  differing: readonly string[],
): Promise<PartingWrite | undefined> {
  const paths = differing.slice(0, MAX_FIELDS);
  const [before, after] = await Promise.all([
    watchFields(versions.old, played, frame, paths),
    watchFields(versions.today, played, frame, paths),
  ]);
  const partings = paths.flatMap((path, field) => {
    const [old = [], today = []] = [before[field], after[field]];
    let at = 0;
    while (at < old.length && old[at]?.value === today[at]?.value) at++;
    const orders = [old[at]?.order, today[at]?.order].filter((order) => order !== undefined);
    const [earliest, latest] = [Math.min(...orders), Math.max(...orders)];
    return orders.length > 0 ? { path, old: old[at], today: today[at], earliest, latest } : [];
  });
  // A write that only one version makes ties with the other's next, which both make.
  const [first] = partings.sort((a, b) => a.earliest - b.earliest || a.latest - b.latest);
  const locate = (side: keyof typeof versions) => {
    const write = first?.[side];
    const found = write && versions[side].lines.locate(write.stack);
    return found && { [side]: { ...(found.via ?? found), value: write.value } };
  };
  const sides = { ...locate('old'), ...locate('today') };
  return first && Object.keys(sides).length > 0 ? { path: first.path, ...sides } : undefined;
}
