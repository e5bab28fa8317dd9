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
  takesSeeds: true,
  mostRetries: 40,
  hangWhenApartMs: 1000,
  laterShrinkShare: 1,
  explainsTwice: true,
  sweepEvery: 1,
  uselessChecks: {},
  neededHooks: {},
  hookNames: {},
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
      summary: 'the game depends on the time between animation frames, which is another on every display',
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
  takesSeeds: false,
  mostRetries: 2,
  laterShrinkShare: 1 / 25,
  explainsTwice: false,
  sweepEvery: 32,
  uselessChecks: {
    interleave: FRESH_LOAD,
    process: FRESH_LOAD,
    view: 'a page draws in every frame',
    wire: "a page's inputs are its keys and its pointer",
  },
  neededHooks: { restore: 'save and loadInto', local: 'observe' },
  hookNames: { create: 'loading the page', step: 'the page', loop: 'the page', dispose: 'the page' },
  // In the usual time, a page plays a hundredth of a module's frames.
  secondsForGoals: 130,
  advice: {
    neverChanges:
      "the page never drew or changed anything after it had loaded, so a match would mean nothing; if it waits for other keys or for a file, say so with `definePage`, and see that any `observe` gives the game's state",
    ignoresInputs: 'does the page wait for other `keys`?',
    unsteady: '`helio-verify check` finds the cause, and --hold random,clock vouches for the usual ones',
  },
};
