import type { CauseKind } from '../results/report.ts';

/** What to do about some causes in an engine's code. */
export interface EngineAdvice {
  readonly kinds: readonly CauseKind[];
  /** Only for a cause with such a name. */
  readonly name?: RegExp;
  /** Only for one on such a line of the engine. */
  readonly line?: RegExp;
  /** Only for one that a line of the user's leads to, or that none does. */
  readonly isCalled?: boolean;
  readonly fix: string;
  readonly code?: string;
}

export interface GameEngine {
  readonly name: string;
  /** Its files. */
  readonly file: RegExp;
  /** The user's line that starts its loop. */
  readonly start: RegExp;
  /** The first that fits is given. */
  readonly advice: readonly EngineAdvice[];
}

const TIME: readonly CauseKind[] = ['variable-step', 'wall-clock'];

/** A loop that does `step` sixty times a second, on any display. */
const fixedLoop = (step: string, request = 'requestAnimationFrame') => `let [steps, owedMs, lastMs] = [0, 0];
${request}(function frame(nowMs) {
  owedMs += Math.min(nowMs - (lastMs ?? nowMs), 250);
  lastMs = nowMs;
  for (; owedMs >= 1000 / 60; owedMs -= 1000 / 60, steps++) ${step}
  ${request}(frame);
});`;

const STEP_TIME = '((steps + 1) * 1000) / 60';

/** By the engines' own documentation, of Phaser 4.3, KAPLAY 3001, Excalibur 1.0, PixiJS 8, three.js r188 and matter-js 0.20. */
export const GAME_ENGINES: readonly GameEngine[] = [
  {
    name: 'Phaser',
    file: /(^|\/)phaser[\w.-]*(\/|\.js$)/i,
    start: /\bnew (Phaser\.)?Game\(/,
    advice: [
      {
        kinds: ['ambient-random', 'wall-clock'],
        isCalled: true,
        fix: "seed Phaser's own generator, and draw from that: `RND.between` for `Between`, `RND.realInRange` for `FloatBetween`, `RND.pick` and `RND.shuffle` for arrays",
        code: "Phaser.Math.RND.sow([String(seed)]); // in the scene's create()",
      },
      {
        kinds: ['ambient-random'],
        fix: 'give particles and other effects their values from the seeded `Phaser.Math.RND`, or leave them out of the state with `observe`',
      },
      {
        kinds: ['wall-clock'],
        name: /^Date\.now$/,
        fix: "Phaser's tweens go by the real time; give each scene's tweens the length of a step",
        code: "this.tweens.getDelta = () => 1000 / 60; // in the scene's create()",
      },
      {
        kinds: TIME,
        fix: 'Phaser steps by the time between frames; give it steps of one length, just after you make the game',
        code: `const stepGame = game.step.bind(game);
game.step = () => {};
${fixedLoop(`if (game.isRunning) stepGame(${STEP_TIME}, 1000 / 60);`)}`,
      },
    ],
  },
  {
    name: 'KAPLAY',
    file: /(^|\/)(kaplay|kaboom)[\w.@-]*(\/|\.m?js$)/i,
    start: /\b(kaplay|kaboom)\(/,
    advice: [
      {
        kinds: ['wall-clock'],
        name: /^Date\.now$/,
        fix: 'KAPLAY seeds `rand`, `choose` and `chance` from the clock; seed them yourself, before the game draws',
        code: 'k.randSeed(seed);',
      },
      {
        kinds: ['ambient-random'],
        fix: "KAPLAY's `shuffle` and `chooseMultiple` are not seeded; pick with `k.randi`, after `k.randSeed(seed)`",
      },
      {
        kinds: TIME,
        fix: "KAPLAY's `dt`, `move`, `wait` and bodies go by the time between frames, and it has no setting for that; give it frames of one length, before you call `kaplay()`",
        code: `const [requestFrame, waiting] = [requestAnimationFrame, []];
window.requestAnimationFrame = (callback) => waiting.push(callback);
${fixedLoop(`for (const callback of waiting.splice(0)) callback(${STEP_TIME});`, 'requestFrame')}`,
      },
    ],
  },
  {
    name: 'Excalibur',
    file: /(^|\/)excalibur[\w.@-]*(\/|\.js$)/i,
    start: /\bnew (ex\.)?Engine\(/,
    advice: [
      {
        kinds: ['ambient-random', 'wall-clock'],
        isCalled: true,
        name: /^(Math\.random|Date\.now)$/,
        line: /seed|random/i,
        fix: 'a `Random` with no seed takes one from the clock; make one, draw from it, and pass it to `randomInRange`, timers and emitters',
        code: 'const random = new ex.Random(seed);',
      },
      {
        kinds: TIME,
        fix: "Excalibur's clock and its freeing of textures go by the real time, also with `fixedUpdateFps`; give the engine `garbageCollection: false`, and step its clock yourself, just after you make it",
        code: `const clock = game.debug.useTestClock();\n${fixedLoop('clock.step(1000 / 60);')}`,
      },
    ],
  },
  {
    name: 'PixiJS',
    file: /(^|\/)@?pixi[\w.@-]*(\/|\.m?js$)/i,
    start: /\bnew (PIXI\.)?Application\(/,
    advice: [
      {
        kinds: TIME,
        fix: "PixiJS's tickers and its freeing of textures go by the real time; give `init` the options `autoStart: false` and `gcActive: false`, and update the ticker yourself, and likewise `Ticker.shared` if you use it",
        code: fixedLoop(`app.ticker.update(${STEP_TIME});`),
      },
    ],
  },
  {
    name: 'three.js',
    file: /(^|\/)three[\w.@-]*(\/|\.js$)/i,
    start: /\bnew (THREE\.)?(Clock|Timer)\(|\.setAnimationLoop\(/,
    advice: [
      {
        kinds: ['ambient-random'],
        fix: "seed three.js's own generator, and draw with `MathUtils.seededRandom()`; if only a `uuid` differs, leave that out with `observe` or an `ignore` path such as `'meshes.*.uuid'`",
        code: 'THREE.MathUtils.seededRandom(seed);',
      },
      {
        kinds: TIME,
        fix: 'a `Clock` or a `Timer` gives the real time; in its place, update the game in steps of one length',
        code: fixedLoop('update(1 / 60);'),
      },
      {
        kinds: ['shared-state'],
        fix: "three.js counts its objects' ids for all worlds; play does not use them, so leave them out with `observe` or an `ignore` path such as `'meshes.*.id'`",
      },
    ],
  },
  {
    name: 'matter-js',
    file: /(^|\/)matter[\w.@-]*(\/|\.js$)/i,
    start: /\bRunner\.run\(/,
    advice: [
      {
        kinds: [...TIME, 'timer'],
        fix: 'a `Runner` decides by the real time how many updates to make; update the engine yourself in its place. If only `timing.lastElapsed` differs, leave that out with `observe` or `ignore`',
        code: fixedLoop('Matter.Engine.update(engine, 1000 / 60);'),
      },
      {
        kinds: ['shared-state'],
        fix: "matter-js counts ids and draws colours for all worlds; let `observe` give only each body's position, angle and velocity, and draw from a generator of your own, not from `Common.random`",
      },
    ],
  },
];
