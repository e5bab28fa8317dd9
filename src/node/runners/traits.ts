import type { RunnerTraits } from '../../verify/traits.ts';

export const MODULE_TRAITS: RunnerTraits = {
  hasScreen: false,
  framesToAppear: 0,
  playsPastThrows: false,
  localIsWindow: false,
  loadsSavesAfresh: true,
  ordersAsyncWork: false,
  locatesHangs: true,
  causeWords: {},
  worldsShareState: true,
  combinesRuns: true,
  takesSeeds: true,
  mostAttempts: Infinity,
  mostRetries: 40,
  rareFaultMs: 4000,
  hangWhenApartMs: 1000,
  laterShrinkShare: 1,
  leastShrinkMsPerFrame: 0,
  explainsTwice: true,
  sweepEvery: 1,
  uselessChecks: {},
  neededHooks: {},
  hookNames: {},
  // Each fault of a slow game takes up to a minute.
  usualSeconds: { overall: 100 },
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
  localIsWindow: true,
  // A page that has only just loaded has taken none of the frames that its loop counts on.
  loadsSavesAfresh: false,
  ordersAsyncWork: true,
  locatesHangs: false,
  idleInput: {},
  whyNoDefaultEngine: 'a page can be compared only in another browser',
  causeWords: {
    // A page's first run is its loop too, and its input handlers rightly write outside the steps.
    variableStep: {
      summary: "the state depends on the page's display frames, and not only on its steps",
      fix: 'let an animation frame only add up the elapsed time and draw, and change the game in whole steps of a fixed length',
    },
    hiddenState: {
      summary:
        "the save leaves out state that `observe` does not show: another variable, a pending timer, the document, or the last frame's timestamp",
      fix: "put variables and what the document holds into the save, and count timers in steps; leave the timestamp out, as the page's time goes on through a load",
    },
  },
  // Each run of a page is a load, which takes as long as a thousand short runs of a module.
  worldsShareState: false,
  combinesRuns: false,
  takesSeeds: false,
  mostAttempts: 5,
  mostRetries: 2,
  rareFaultMs: 15_000,
  laterShrinkShare: 1 / 25,
  leastShrinkMsPerFrame: 1,
  explainsTwice: false,
  sweepEvery: 32,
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
