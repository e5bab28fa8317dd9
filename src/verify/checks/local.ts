import { type Json, sameJson } from '../../contract/case.ts';
import { withoutInputs } from '../generate/page-inputs.ts';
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

/** Where the pointer is means something else in a window of another size. A case with one takes turns without it. */
function planWindow(context: PlanContext): Plan {
  const { rotation, info } = context;
  const usual = info.page?.window as (typeof WINDOWS)[number];
  const others = WINDOWS.filter(({ width }) => width !== usual.width);
  const window = others[rotation % others.length] as typeof usual;
  const drawn = context.case();
  const played = sameJson(ownLocal(drawn), usual) ? drawn : { ...drawn, local: usual };
  const keysOnly = withoutInputs(played, ['pointer', 'down', 'touch']);
  const keepsPointer = keysOnly !== played && rotation % 2 === 1;
  const ownCase = keepsPointer ? played : keysOnly;
  return {
    ...playAs(keepsPointer ? { ...usual, pixelRatio: window.pixelRatio } : window),
    ...(ownCase !== drawn && { ownCase }),
  };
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
