import type { Case } from '../../contract/case.ts';
import { writesOf } from '../cause/code-lines.ts';
import { firstOtherWrites } from '../cause/differing-writes.ts';
import type { Context } from '../context.ts';
import { playTo } from '../recordings/digests.ts';
import type { Location } from '../results/report.ts';

/** The first write after which the versions hold different values. A version that makes no such write has no entry. */
export interface PartingWrite {
  path: string;
  old?: Location & { value: string };
  today?: Location & { value: string };
}

async function watchFields(context: Context, played: Case, frame: number, paths: readonly string[]) {
  const runner = context.runners.open(undefined, ['code']);
  const experiment = { writes: { of: 'state', paths, after: frame - 1 } } as const;
  return writesOf(await playTo(runner, played, frame, { experiment }).finally(() => runner.close()));
}

/** Of the fields that differ in `frame`, the one that went wrong first, since the others may follow from it. */
export async function findPartingWrite(
  versions: { old: Context; today: Context },
  played: Case,
  frame: number,
  paths: readonly string[],
): Promise<PartingWrite | undefined> {
  const [old, today] = firstOtherWrites(
    await Promise.all([
      watchFields(versions.old, played, frame, paths),
      watchFields(versions.today, played, frame, paths),
    ]),
  );
  const locate = (side: keyof typeof versions) => {
    const write = { old, today }[side];
    const found = write && versions[side].lines.locate(write.stack);
    return found && { [side]: { ...(found.via ?? found), value: write.value } };
  };
  const sides = { ...locate('old'), ...locate('today') };
  return Object.keys(sides).length > 0 ? { path: (old ?? today)?.path as string, ...sides } : undefined;
}
