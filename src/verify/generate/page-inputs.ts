import { type Case, type Json, mergeSpans } from '../../contract/case.ts';
import type { InputKind, PageControls } from '../../protocol/page.ts';
import { Random } from '../../protocol/random.ts';
import type { Sampler } from '../../protocol/runner.ts';

const SAMPLES = 512;
/** How many keys are down at once. */
const KEY_COUNTS = [0, 1, 1, 1, 1, 1, 1, 2, 2, 2, 2, 3];
/** Buttons that come later have no name yet, and are clicked by their place among those that are shown. */
const PLACES = 4;
const HIDDEN_SECONDS = [1, 2, 5, 61];

/** What a player of one page has. */
export interface Controls extends PageControls {
  /** One that is listed twice is pressed twice as often. */
  readonly keys: readonly string[];
  readonly words: readonly string[];
}

type Input = Record<string, Json>;

function drawKeys({ keys, hears }: Controls, random: Random): Input {
  const down = Array.from({ length: hears.keys ? random.pick(KEY_COUNTS) : 0 }, () => random.pick(keys));
  return Object.fromEntries(keys.filter((key) => down.includes(key)).map((key) => [key, true]));
}

function drawPoint({ area }: Controls, random: Random): Json {
  // Menus are mostly in the middle, one button under another.
  const share = () => (random.chance(0.3) ? (random.fraction() + random.fraction()) / 2 : random.fraction());
  const across = random.chance(0.25) ? 0.4 + 0.2 * random.fraction() : share();
  return [Math.floor(area.x + across * area.width), Math.floor(area.y + share() * area.height)];
}

/** Each kind of input, with its weight among those that a page has. Two touches or presses in a row make a swipe or a drag. */
const KINDS: Record<
  InputKind | 'buttons',
  [weight: number, draw: (controls: Controls, random: Random) => Input]
> = {
  keys: [70, drawKeys],
  pointer: [
    24,
    (controls, random) => ({
      ...drawKeys(controls, random),
      ...(random.chance(0.4)
        ? { click: drawPoint(controls, random) }
        : { pointer: drawPoint(controls, random), ...(random.chance(0.6) && { down: true }) }),
    }),
  ],
  buttons: [
    7,
    ({ buttons }, random) => ({
      click: buttons.length === 0 || random.chance(0.3) ? random.between(1, PLACES) : random.pick(buttons),
    }),
  ],
  touch: [
    14,
    (controls, random): Input => (random.chance(0.7) ? { touch: drawPoint(controls, random) } : {}),
  ],
  typing: [
    40,
    ({ words }, random) => ({ type: random.pick(words), ...(random.chance(0.8) && { Enter: true }) }),
  ],
  wheel: [
    2,
    (controls, random) => ({ pointer: drawPoint(controls, random), wheel: random.pick([-120, 120, 360]) }),
  ],
  hiding: [1.5, (_, random) => ({ hide: random.pick(HIDDEN_SECONDS) })],
  focus: [0.5, () => ({ blurred: true })],
};

function drawInput(controls: Controls, random: Random): Input {
  const has = { ...controls.hears, buttons: controls.buttons.length > 0 || controls.hears.pointer };
  const kinds = Object.entries(KINDS).flatMap(([kind, row]) => (has[kind as InputKind] ? [row] : []));
  // Without keys or a pointer, something has to come between two clicks on one button.
  const idle = has.keys || has.pointer ? 0 : KINDS.buttons[0];
  let left = random.fraction() * kinds.reduce((sum, [weight]) => sum + weight, idle);
  for (const [weight, draw] of kinds) {
    left -= weight;
    if (left < 0) return draw(controls, random);
  }
  return {};
}

/** The same object if none of its inputs has any of these fields. */
export function withoutInputs(played: Case, fields: readonly string[]): Case {
  if (!played.inputs.some(({ input }) => fields.some((field) => field in Object(input)))) return played;
  const inputs = played.inputs.map(({ frames, input }) => ({
    frames,
    input: Object.fromEntries(Object.entries(input as Input).filter(([key]) => !fields.includes(key))),
  }));
  return { ...played, inputs: mergeSpans(inputs) };
}

/** Takes the place of a simulation's arbitraries. */
export function pageSampler(controls: Controls, levels: readonly string[] = ['default']): Sampler {
  return {
    async sample(seed) {
      const random = new Random(seed);
      const seen = new Map<string, Input>();
      const inputs = Array.from({ length: SAMPLES }, () => {
        const input = drawInput(controls, random);
        const key = JSON.stringify(input);
        return seen.get(key) ?? (seen.set(key, input) && input);
      });
      return { inputs, levels: [...levels], listsLevels: true, exhaustive: false };
    },
    idle: async () => ({}),
    examples: async () => [],
    async simplerInputs(input) {
      const entries = Object.entries(input as Input);
      return entries.map(([dropped]) => Object.fromEntries(entries.filter(([key]) => key !== dropped)));
    },
    simplerLevels: async (level) => levels.slice(0, Math.max(0, levels.indexOf(level))),
    usualLocal: async () => undefined,
    allowedLocals: async (candidates) => [...candidates],
  };
}
