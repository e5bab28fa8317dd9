import type { Json } from '../../contract/case.ts';
import type { PageControls } from '../../protocol/page.ts';
import { Random } from '../../protocol/random.ts';
import type { Sampler } from '../../protocol/runner.ts';

const SAMPLES = 512;
/** How many keys are down at once. */
const KEY_COUNTS = [0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3];
const SHARES = {
  pointerBesideKeys: 0.25,
  down: 0.6,
  clickBesideKeys: 0.06,
  clickBesidePointer: 0.25,
  clickAlone: 0.5,
  clickByPlace: 0.3,
};
/** Buttons that come later have no name yet, and are clicked by their place among those that are shown. */
const PLACES = 4;

/** What a player of one page has. */
export interface Controls {
  readonly keys: readonly string[];
  /** Where the pointer goes. Nothing for a game without one. */
  readonly area: PageControls['area'] | undefined;
  readonly buttons: readonly string[];
}

type Input = Record<string, Json>;

function drawInput({ keys, area, buttons }: Controls, random: Random): Input {
  const clickShare =
    keys.length > 0 ? SHARES.clickBesideKeys : area ? SHARES.clickBesidePointer : SHARES.clickAlone;
  if ((buttons.length > 0 || area) && random.chance(clickShare)) {
    const byPlace = buttons.length === 0 || random.chance(SHARES.clickByPlace);
    return { click: byPlace ? random.between(1, PLACES) : random.pick(buttons) };
  }
  const down = Array.from({ length: keys.length > 0 ? random.pick(KEY_COUNTS) : 0 }, () => random.pick(keys));
  const input: Input = Object.fromEntries(keys.filter((key) => down.includes(key)).map((key) => [key, true]));
  if (!area || (keys.length > 0 && !random.chance(SHARES.pointerBesideKeys))) return input;
  // Menus are mostly in the middle.
  const share = () => (random.chance(0.3) ? (random.fraction() + random.fraction()) / 2 : random.fraction());
  input.pointer = [Math.floor(area.x + share() * area.width), Math.floor(area.y + share() * area.height)];
  return random.chance(SHARES.down) ? { ...input, down: true } : input;
}

/** Takes the place of a simulation's arbitraries. */
export function pageSampler(controls: Controls): Sampler {
  return {
    async sample(seed) {
      const random = new Random(seed);
      const seen = new Map<string, Input>();
      const inputs = Array.from({ length: SAMPLES }, () => {
        const input = drawInput(controls, random);
        const key = JSON.stringify(input);
        return seen.get(key) ?? (seen.set(key, input) && input);
      });
      return { inputs, levels: ['default'], listsLevels: true, exhaustive: false };
    },
    idle: async () => ({}),
    examples: async () => [],
    async simplerInputs(input) {
      const entries = Object.entries(input as Input);
      return entries.map(([dropped]) => Object.fromEntries(entries.filter(([key]) => key !== dropped)));
    },
    simplerLevels: async () => [],
    usualLocal: async () => undefined,
    allowedLocals: async (candidates) => [...candidates],
  };
}
