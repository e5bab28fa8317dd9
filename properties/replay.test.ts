import assert from 'node:assert/strict';
import type { GlimmerIsle, IsleInput } from '../src/kernel/isle/index.ts';
import { fixed } from '../src/math/fixed.ts';
import { digestTrace, type Playing } from '../src/properties/assertions.ts';
import { assertSameTrace, eachFrame, heldInputs, type InputSpan, pacings } from '../src/properties/index.ts';
import { isleInput } from './generators/inputs.ts';
import { createGlimmerIsle, createWildIsle } from './generators/scenes.ts';
import { anyName } from './generators/texts.ts';
import { family } from './runner/family.ts';
import type { Subject } from './runner/subject.ts';

const { property, sample } = family(import.meta.url);

interface Game extends Pick<GlimmerIsle, 'step' | 'frame' | 'render'> {
  observe(): unknown;
  save(): unknown;
  restore(saved: unknown): void;
}

interface Scene {
  readonly title: string;
  readonly share: number;
  readonly maxFrames: number;
  create(subject: Subject, level: string): { game: Game; io?: { bytesRead: number } };
}

const GLIMMER: Scene = {
  title: 'on Glimmer Isle',
  share: 0.15,
  maxFrames: 2000,
  create: (subject) => ({ game: createGlimmerIsle(subject) }),
};

const FIXED: Scene = {
  ...GLIMMER,
  title: 'in fixed point',
  share: 0.05,
  create: (subject) => ({ game: createGlimmerIsle(subject, fixed) }),
};

const WILD: Scene = { title: 'on Wild Isle', share: 0.05, maxFrames: 800, create: createWildIsle };

function playOn(game: Game, inputs: readonly InputSpan<IsleInput>[], afterStep?: () => void): void {
  for (const input of eachFrame(inputs)) {
    game.step(input);
    afterStep?.();
  }
}

/** The plain run that every other way of playing is compared with. */
function straight(
  scene: Scene,
  subject: Subject,
  level: string,
  inputs: readonly InputSpan<IsleInput>[],
): Playing {
  return (see) => {
    const { game } = scene.create(subject, level);
    see(game.observe());
    playOn(game, inputs, () => see(game.observe()));
  };
}

for (const scene of [GLIMMER, FIXED, WILD]) {
  const { title, share, maxFrames } = scene;
  const level = anyName;
  const inputs = heldInputs(isleInput, { minFrames: 300, maxFrames });
  const part = heldInputs(isleInput, { minFrames: 0, maxFrames: maxFrames / 2 });

  property(
    `${title}, the same level and inputs give the same state, render calls and bytes read at every frame`,
    { level, inputs },
    ({ level, inputs }, subject) => {
      const play: Playing = (see) => {
        const { game, io } = scene.create(subject, level);
        const rhi = new subject.NullRHI();
        const look = () => {
          game.render(rhi);
          see({ state: game.observe(), calls: rhi.calls.splice(0), bytesRead: io?.bytesRead });
        };
        look();
        playOn(game, inputs, look);
      };
      assertSameTrace(play, play);
    },
    share,
  );

  property(
    `${title}, drawing never changes the simulation`,
    { level, inputs: part },
    ({ level, inputs }, subject) => {
      assertSameTrace(straight(scene, subject, level, inputs), (see) => {
        const { game } = scene.create(subject, level);
        const look = () => {
          game.render(new subject.NullRHI());
          see(game.observe());
        };
        look();
        playOn(game, inputs, look);
      });
    },
    share,
  );

  property(
    `${title}, another kernel running in between changes nothing`,
    { level, inputs, otherLevel: level, otherInputs: part },
    ({ level, inputs, otherLevel, otherInputs }, subject) => {
      assertSameTrace(straight(scene, subject, level, inputs), (see) => {
        const { game } = scene.create(subject, level);
        const other = scene.create(subject, otherLevel).game;
        const pending = eachFrame(otherInputs).reverse();
        see(game.observe());
        playOn(game, inputs, () => {
          other.step(pending.pop() ?? { dx: 0, dz: 0 });
          see(game.observe());
        });
      });
    },
    share,
  );

  property(
    `${title}, a save taken at any frame and sent through JSON goes on as if nothing had happened`,
    { level, before: part, after: part },
    ({ level, before, after }, subject) => {
      assertSameTrace(straight(scene, subject, level, [...before, ...after]), (see) => {
        const saving = scene.create(subject, level).game;
        for (const input of eachFrame(before)) {
          see(saving.observe());
          saving.step(input);
        }
        const { game } = scene.create(subject, level);
        game.restore(JSON.parse(JSON.stringify(saving.save())));
        see(game.observe());
        playOn(game, after, () => see(game.observe()));
      });
    },
    share,
  );

  property(
    `${title}, rolling back twice to one save undoes any detour`,
    { level, before: part, detour: part, after: part },
    ({ level, before, detour, after }, subject) => {
      assertSameTrace(straight(scene, subject, level, [...before, ...after]), (see) => {
        const { game } = scene.create(subject, level);
        see(game.observe());
        playOn(game, before, () => see(game.observe()));
        const saved = game.save();
        for (let round = 0; round < 2; round++) {
          playOn(game, detour);
          game.restore(saved);
        }
        playOn(game, after, () => see(game.observe()));
      });
    },
    share,
  );

  property(
    `${title}, any pacing of display frames gives the same steps`,
    { level, inputs, pacingMs: pacings() },
    ({ level, inputs, pacingMs }, subject) => {
      assertSameTrace(straight(scene, subject, level, inputs), (see) => {
        const { game } = scene.create(subject, level);
        const frames = eachFrame(inputs);
        let steps = 0;
        // Each step's result is seen when the next asks for its input, so steps within a frame count too.
        const nextInput = (): IsleInput => {
          if (steps <= frames.length) see(game.observe());
          return frames[steps++] ?? { dx: 0, dz: 0 };
        };
        for (let shown = 0; steps <= frames.length; shown++) {
          assert.ok(shown < 200 * (frames.length + 10), 'Time passes, but the game does not step.');
          game.frame((pacingMs[shown % pacingMs.length] as number) / 1000, nextInput);
        }
      });
    },
    share,
  );

  sample(`${title}, other inputs give other traces, even where the checksum cannot tell`, (subject) => {
    const walks = [
      [0, 0, 0, 0],
      [1, -1, -1, 1],
      [-1, 1, 1, -1],
      [0, 0, 0, 1],
      [1, 1, 1, 1],
    ];
    const traces = walks.map((walk) => {
      const spans = walk.map((dx) => ({ frames: 1, input: { dx, dz: 0 } }));
      return digestTrace(straight(scene, subject, 'glimmer-isle', spans)).join();
    });
    assert.equal(new Set(traces).size, walks.length);
  });
}

sample('on Wild Isle, other levels give other islands and other creatures', (subject) => {
  const levels = ['', 'a', 'A', 'glimmer-isle', 'twin-tide', '微光岛', '\ud800', '\ud801', 'a'.repeat(5000)];
  const states = levels.map((level) => createWildIsle(subject, level).game.observe());
  assert.equal(new Set(states.map(({ island }) => JSON.stringify(island))).size, levels.length);
  assert.equal(new Set(states.map(({ entities }) => JSON.stringify(entities))).size, levels.length);
});
