import { USUAL_KEYS } from '../../contract/page-keys.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import type { InputKind, PageControls } from '../../protocol/page.ts';
import type { Controls } from '../../verify/generate/page-inputs.ts';
import type { Site } from './site.ts';

/** A game may begin to listen only behind its title screen. */
const MENTIONS: Record<InputKind, RegExp> = {
  keys: /\b(on)?key(down|up|press)\b/gi,
  pointer: /\b(on)?((mouse|pointer)(down|up|move|tap)|dragstart)\b|['"]click['"]/gi,
  touch: /\b(on)?touch(start|move|end)\b/gi,
  wheel: /['"](mouse)?wheel['"]|\bonwheel\b/gi,
  hiding: /\b(on)?visibilitychange\b/g,
  focus: /\bwindow\.(onblur\b|addEventListener\(\s*['"]blur)/g,
  typing: /<(input|textarea)\b|['"](input|textarea)['"]/g,
};

const USUAL_WORDS = ['a', 'go', 'yes', 'look', 'crane', 'north', 'player', '1', '7', '42'];
/** A list this long is there to check what is typed. */
const DICTIONARY_WORDS = 100;

/** Chooses a page's inputs by its definition, by what it was seen to listen for, and by what its code names. */
export function chooseControls(
  page: NonNullable<SimulationInfo['page']>,
  seen: PageControls | undefined,
  site: Site,
): Controls {
  const scripts = site.findScripts();
  const named = scripts.findNamedInputs();
  const listed = [...named.flatMap(({ words }) => words), ...site.requestedWords];
  const hears = Object.fromEntries(
    Object.entries(MENTIONS).map(([kind, pattern]) => [
      kind,
      seen?.hears[kind as InputKind] || scripts.mention(pattern),
    ]),
  ) as Record<InputKind, boolean>;
  const spells = listed.length >= DICTIONARY_WORDS || named.some(({ takesLetters }) => takesLetters);
  const buttons = page.pointer === false ? [] : (seen?.buttons ?? []);
  hears.typing = page.words !== undefined || (!page.keys && (hears.typing || (hears.keys && spells)));
  hears.pointer = page.pointer ?? hears.pointer;
  if (page.pointer === false) hears.touch = hears.wheel = false;
  hears.keys ||= !seen || !(hears.pointer || hears.touch || hears.typing || buttons.length > 0);
  const ownKeys = [...new Set(named.flatMap(({ keys }) => keys))];
  const keys = page.keys ?? [...USUAL_KEYS, ...ownKeys, ...ownKeys];
  hears.keys &&= keys.length > 0;
  // A short list may well be one of colours or of states.
  const words = page.words ?? (listed.length >= DICTIONARY_WORDS ? listed : [...listed, ...USUAL_WORDS]);
  return { hears, keys, words, buttons, area: seen?.area ?? { x: 0, y: 0, ...page.window } };
}
