import { type Case, type Json, mergeSpans } from '../../contract/case.ts';
import { USUAL_WINDOW } from '../../protocol/page.ts';
import { differingSettings, nameSetting, ownLocal, showSetting } from '../locals.ts';
import { listed } from '../results/wording.ts';
import {
  type Check,
  isFirstOfLevel,
  type ModeRules,
  NO_MARKS,
  type Plan,
  type PlanContext,
} from './check.ts';

const OTHER_PLAYERS = { usually: 2, inNewCode: 8 };

/** A desktop, a phone held upright, and a laptop that is scaled by a fraction. */
const WINDOWS = [
  { width: 1920, height: 1080, pixelRatio: 2 },
  { width: 390, height: 844, pixelRatio: 3 },
  { width: 1366, height: 640, pixelRatio: 1.25 },
] as const;

const playAs = (local: Json): Plan => ({ mode: { kind: 'other-player', local } });

function withoutPointer(played: Case): Case {
  const inputs = played.inputs.map(({ frames, input }) => {
    const { pointer: _, down: __, ...rest } = input as Record<string, Json>;
    return { frames, input: rest };
  });
  return { ...played, inputs: mergeSpans(inputs) };
}

/** Where the pointer is means something else in a window of another size. A case with one takes turns without it. */
function planWindow(context: PlanContext): Plan {
  const { rotation } = context;
  const window = WINDOWS[rotation % WINDOWS.length] as (typeof WINDOWS)[number];
  const played = context.case();
  if (!played.inputs.some(({ input }) => 'pointer' in Object(input))) return playAs(window);
  return rotation % 2 === 0
    ? { ...playAs(window), ownCase: withoutPointer(played) }
    : playAs({ ...USUAL_WINDOW, pixelRatio: window.pixelRatio });
}

export const local: Check = {
  stream: 8,
  explainedBy: 'local',
  controls: ['repeat'],
  lacks: ({ hooks, hasOneLocal }) =>
    !hooks.includes('local') ? 'local' : hasOneLocal && 'second value in local',
  plan(context) {
    if (context.traits.localIsWindow) return [planWindow(context)];
    const players =
      isFirstOfLevel(context) || context.find?.hasNewCode ? OTHER_PLAYERS.inNewCode : OTHER_PLAYERS.usually;
    return context.otherLocals().slice(0, players).map(playAs);
  },
};

export const otherPlayer: ModeRules<'other-player'> = {
  ...NO_MARKS,
  describe({ local: other }, played) {
    const own = ownLocal(played);
    const settings = differingSettings(own, other);
    const label = (player: Json) =>
      listed(settings.map((setting) => `${nameSetting(setting)}: ${showSetting(player, setting)}`));
    return [label(own), label(other), `played with local ${JSON.stringify(other)}`];
  },
  format: () => 2,
  otherLocal: (mode) => mode.local,
  // Its settings shrink along with the case's own, in `shrink/locals.ts`.
  shrink: async () => {},
};
