import type { ModeKind, PlayMode } from '../../protocol/play-modes.ts';
import { type ModeRules, NO_MARKS } from './check.ts';
import { combinedRules } from './combined.ts';
import { interleaved } from './interleave.ts';
import { otherPlayer } from './local.ts';
import { jittered, paced } from './pacing.ts';
import { hostile } from './repeat.ts';
import { rolledBack, saving } from './restore.ts';
import { viewed } from './view.ts';
import { wired } from './wire.ts';

const MODES: { [Kind in ModeKind]: ModeRules<Kind> } = {
  straight: { ...NO_MARKS, describe: () => undefined, shrink: async () => {} },
  hostile,
  combined: combinedRules((part) => rulesOf(part)),
  interleaved,
  'rolled-back': rolledBack,
  saving,
  paced,
  jittered,
  'other-player': otherPlayer,
  viewed,
  wired,
};

export const rulesOf = (mode: PlayMode): ModeRules<ModeKind> =>
  MODES[mode.kind] as unknown as ModeRules<ModeKind>;

export const otherLocalOf = (mode: PlayMode) => rulesOf(mode).otherLocal?.(mode);
