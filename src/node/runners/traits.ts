import type { RunnerTraits } from '../../verify/traits.ts';

export const MODULE_TRAITS: RunnerTraits = {
  hasScreen: false,
  framesToAppear: 0,
  playsPastThrows: false,
  hasLateJoiners: true,
  uselessChecks: {},
  neededHooks: {},
  hookNames: {},
  usualSeconds: {},
  advice: {
    neverChanges:
      'the state never changed in any case, so a match would mean nothing; `step` must change the world in place, as its result is ignored',
    ignoresInputs: 'does `step` use its input?',
    unsteady: '`helio-verify check` finds the cause',
  },
};

const FRESH_LOAD = 'each world of a page is a fresh load';

export const PAGE_TRAITS: RunnerTraits = {
  hasScreen: true,
  // A page that never moves still takes a few frames to draw itself.
  framesToAppear: 3,
  // A page that throws mostly does so in every case.
  playsPastThrows: true,
  hasLateJoiners: false,
  uselessChecks: {
    interleave: FRESH_LOAD,
    process: FRESH_LOAD,
    view: 'a page draws in every frame',
    wire: "a page's inputs are its keys and its pointer",
  },
  neededHooks: { restore: 'save and loadInto', pacing: 'steps and observe', local: 'observe' },
  hookNames: { create: 'loading the page', step: 'the page', loop: 'the page', dispose: 'the page' },
  usualSeconds: {
    // Each fault of a page takes seconds, and an old game has dozens. This leaves 40 s of three minutes for the last.
    overall: 140,
    // In the usual time, a page plays a hundredth of a module's frames.
    forGoals: 130,
  },
  advice: {
    neverChanges:
      "the page never drew or changed anything after it had loaded, so a match would mean nothing; if it waits for other keys or for a file, say so with `definePage`, and see that any `observe` gives the game's state",
    ignoresInputs: 'does the page wait for other `keys`?',
    unsteady: '`helio-verify check` finds the cause, and --hold random,clock vouches for the usual ones',
  },
};
