import { type Case, countFrames, cutCase } from '../../contract/case.ts';
import type { Random } from '../../protocol/random.ts';
import type { CaseDraw, CheckRandom, DrawSettings } from './case-draw.ts';
import { generatePlay, samplesOf } from './inputs.ts';
import type { PreparedCase, Preparer } from './preparer.ts';

/** Only a fresh process's history has a second other world, and plays no more of it than this. */
const BRIEF_FRAMES = 60;

/**
 * One for each level. Checks plan without waiting, so these are chosen along with the case. A slow game gets
 * only brief ones, and only for a level's first case.
 */
export async function chooseOtherWorlds(
  preparer: () => Preparer,
  levels: readonly string[],
  own: Pick<CaseDraw, 'case' | 'notes' | 'visit'>,
  random: Random,
  time: DrawSettings['time'],
  isSlow = false,
): Promise<(() => Case)[]> {
  // A case that crashes gets no second run that would need them, and they might hang as well.
  const frames =
    own.notes?.crash || (isSlow && own.visit > 0) ? 0 : Math.max(1, countFrames(own.case().inputs));
  const others: (() => Case)[] = [];
  for (const level of frames > 0 ? levels : []) {
    const length = others.length === 0 && !isSlow ? frames : Math.min(frames, BRIEF_FRAMES);
    others.push(
      (await preparer().choose({ level, seed: random.uint32() }, length, random, false, time?.())).case,
    );
  }
  return others;
}

/** What a check draws from, where no input can be made up without a world. With no `moves`, it mixes the case's own. */
export function playedStream(
  random: Random,
  own: () => Case,
  others: readonly (() => Case)[],
  otherMoves: PreparedCase['otherMoves'] | undefined,
): CheckRandom {
  let asked = 0;
  let samples: ReturnType<typeof samplesOf> | undefined;
  return {
    random,
    otherInputs(frames: number, from = 0) {
      if (otherMoves) return otherMoves(from, frames);
      samples ??= samplesOf([own()]);
      return generatePlay(samples, frames, random);
    },
    otherCase: (frames: number) => cutCase((others[asked++ % others.length] ?? own)(), frames),
  };
}
