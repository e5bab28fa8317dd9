import type { Page } from './page.ts';
import { KEYS, USUAL_KEYS } from './page-keys.ts';
import type { Simulation } from './simulation.ts';
import { nearest } from './spelling.ts';
import { asSimulation, demand, infoOf, type SimulationInfo } from './validate.ts';

/** The length of a page's frame: a sixtieth of a second, in a number whose multiples are exact. */
export const PAGE_FRAME_MS = 17_067 / 1024;

/** The size of a page's window in CSS pixels, unless its definition says. */
export const VIEWPORT = { width: 1024, height: 768 } as const;
export const LONGEST_SIDE = 4096;

const HOOKS = ['setup', 'ready', 'observe', 'steps', 'save', 'loadInto', 'done', 'progress'];
const OWN_KEYS = ['page', 'root', 'keys', 'pointer', 'words', 'viewport', 'setup', 'ready', 'steps'];
const PAGE_KEYS = [
  ...new Set([
    'name',
    ...OWN_KEYS,
    ...HOOKS,
    'levels',
    'ignore',
    'invariants',
    'properties',
    'goals',
    'hold',
    'skip',
  ]),
];

/** One with `create` is a simulation, whatever else it has. */
export const isPage = (exported: unknown): exported is Page<unknown> =>
  typeof exported === 'object' && exported !== null && 'page' in exported && !('create' in exported);

function checkKeyCodes(keys: unknown): void {
  demand(
    Array.isArray(keys) && keys.every((code) => typeof code === 'string'),
    "`keys` must be a list of key codes, such as ['ArrowLeft', 'KeyX', 'Space']",
  );
  for (const code of keys) {
    const byKey = [...KEYS.values()].find(({ key }) => key.toLowerCase() === code.toLowerCase());
    const arrow = USUAL_KEYS.find((known) => known.toLowerCase() === `arrow${code.toLowerCase()}`);
    const meant = byKey?.code ?? arrow ?? nearest(code, [...KEYS.keys()]);
    demand(
      KEYS.has(code),
      `\`keys\` has ${JSON.stringify(code)}, which is not the \`code\` of a key${meant ? `; did you mean "${meant}"?` : ', as "KeyX" is'}`,
    );
  }
}

function checkFields(page: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(page)) {
    const meant = nearest(key, PAGE_KEYS);
    demand(
      PAGE_KEYS.includes(key),
      `\`${key}\` is not part of a page; ${meant ? `did you mean \`${meant}\`?` : `it may have ${PAGE_KEYS.join(', ')}`}`,
    );
    demand(
      !HOOKS.includes(key) || value === undefined || typeof value === 'function',
      `\`${key}\` must be a function`,
    );
  }
  for (const key of page.root === undefined ? ['page'] : ['page', 'root']) {
    demand(
      page[key] instanceof URL || (typeof page[key] === 'string' && page[key] !== ''),
      `\`${key}\` must be a URL or a path, such as new URL('${key === 'page' ? './index.html' : '..'}', import.meta.url)`,
    );
  }
  if (page.keys !== undefined) checkKeyCodes(page.keys);
  demand(page.pointer === undefined || typeof page.pointer === 'boolean', '`pointer` must be true or false');
  const isTexts = (list: unknown) =>
    Array.isArray(list) && list.length > 0 && list.every((text) => typeof text === 'string');
  for (const key of ['words', 'levels'])
    demand(page[key] === undefined || isTexts(page[key]), `\`${key}\` must be a list of one or more strings`);
  demand(!page.levels || page.setup, '`levels` needs a `setup` that tells the page its level; add one');
  const { width, height } = Object(page.viewport ?? VIEWPORT);
  demand(
    [width, height].every((side) => Number.isInteger(side) && side > 0 && side <= LONGEST_SIDE),
    `\`viewport\` must have a whole \`width\` and \`height\` from 1 to ${LONGEST_SIDE}`,
  );
  demand(!page.save || page.loadInto, '`save` is there without `loadInto`; add it');
  demand(!page.steps || page.observe, '`steps` needs an `observe` that gives what the steps change; add one');
}

/** The keys that a page shares with any simulation. Its `create` and `step` are the verifier's. */
export function sharedWithSimulation(page: Page<unknown>): Simulation {
  const shared = Object.entries(page).filter(([key]) => !OWN_KEYS.includes(key));
  const none = () => {};
  return asSimulation({ ...Object.fromEntries(shared), input: { generate: none }, create: none, step: none });
}

/** What the verifier knows of a page, or else the mistake in its definition. */
export function infoOfPage(page: Page<unknown>): SimulationInfo {
  checkFields({ ...page });
  const info = infoOf(sharedWithSimulation(page));
  const { width, height } = page.viewport ?? VIEWPORT;
  const { create: _, step: __, ...hookCode } = info.hookCode;
  return {
    ...info,
    // What is drawn rightly depends on the window, so only what `observe` gives can be compared across two.
    hooks: [...info.hooks, ...(page.steps ? ['loop'] : []), ...(page.observe ? ['local'] : [])],
    hookCode,
    stepMs: PAGE_FRAME_MS,
    isolate: true,
    page: {
      file: String(page.page),
      root: page.root === undefined ? undefined : String(page.root),
      keys: page.keys && [...new Set(page.keys)],
      words: page.words,
      window: { width, height, pixelRatio: 1 },
      hasSetup: page.setup !== undefined,
      pointer: page.pointer,
    },
  };
}
