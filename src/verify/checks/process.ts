import { Random } from '../../protocol/random.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import { type Check, isFirstOfLevel, isZeroOrPowerOf } from './check.ts';
import { momentsOf, rareConditions, someDateMs } from './conditions.ts';

/**
 * Every case is played in a second process, which has played other things than the first. Now and then it
 * is a fresh one. For the very first case it plays two others beforehand, as then the first process is fresh.
 */
export const freshProcess: Check = {
  stream: 2,
  explainedBy: 'sources',
  comparesTypes: true,
  controls: ['repeat'],
  plan(context) {
    const { played, frames, searchSeed, otherCase } = context;
    const place = { kind: 'process', importedAtMs: someDateMs(new Random(searchSeed)) } as const;
    if (!isZeroOrPowerOf(played, 16) && !isFirstOfLevel(context)) return [{ mode: STRAIGHT, place }];
    const others = played === 0 ? [otherCase(Math.min(frames, 600)), otherCase(Math.min(frames, 60))] : [];
    return [{ mode: STRAIGHT, place, renew: others.map((other) => ({ case: other, mode: STRAIGHT })) }];
  },
  // What a game reads while it is imported can only be varied in a process of its own.
  followUp(context) {
    // Timers and garbage act between steps, and an import has none.
    const { timer, garbage, ...importReads } = context.info.importReads ?? {};
    const rare = isFirstOfLevel(context) ? rareConditions(importReads, context) : [];
    const days = importReads.calendar === undefined ? [] : momentsOf(context);
    // A coin that is tossed at import has to be tossed often enough to fall both ways.
    if (importReads.random !== undefined && context.index < 8) days.push(someDateMs(context.random));
    return [
      ...rare.map((importedUnder) => ({ importedUnder })),
      ...days.map((importedAtMs) => ({ importedAtMs })),
    ].map((imported) => ({
      mode: STRAIGHT,
      place: { kind: 'process', ...imported },
      once: true,
    }));
  },
};
