import type { PlayMode, VariedMode } from '../../protocol/play-modes.ts';
import { fieldOf, shrinkList } from '../minimize.ts';
import type { ModeRules } from './check.ts';

/** The rules of several variations in one run follow from those of each. */
export const combinedRules = (
  rulesOf: (mode: PlayMode) => ModeRules<PlayMode['kind']>,
): ModeRules<'combined'> => ({
  describe: ({ parts }, played) => [
    'first run',
    'second run',
    parts.flatMap((part) => rulesOf(part).describe(part, played)?.[2] ?? []).join('; '),
  ],
  format: () => 3,
  marks: ({ parts }) => parts.flatMap((part) => rulesOf(part).marks(part)),
  moveMarks: (mode, move) => ({
    ...mode,
    parts: mode.parts.map((part) => rulesOf(part).moveMarks(part, move) as VariedMode),
  }),
  async shrink(current, info) {
    const parts = () => fieldOf(current(), 'parts');
    await shrinkList(parts, 1);
    for (const [at, part] of parts().value.entries()) {
      const own = () => {
        const { value, spent, attempt } = parts();
        const inPlace = (mode: PlayMode) => value.with(at, mode as VariedMode);
        return {
          value: value[at] as PlayMode,
          spent,
          attempt: (modes: readonly PlayMode[]) => attempt(modes.map(inPlace)),
        };
      };
      await rulesOf(part).shrink(own, info);
    }
  },
});
