import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import { FLOATS_PER_RECT, type RenderPass } from '../src/kernel/index.ts';
import type { NullRHI } from '../src/kernel/testing/index.ts';
import { command, eachFrame, heldInputs } from '../src/properties/index.ts';
import { isleInput } from './generators/inputs.ts';
import { createGlimmerIsle, createWildIsle } from './generators/scenes.ts';
import { anyName } from './generators/texts.ts';
import { family } from './runner/family.ts';

const { property, modelProperty, sample } = family(import.meta.url);

const createPass = (): RenderPass => ({ clearColor: [0, 0, 1], view: { x: 0, y: 0, width: 1, height: 1 } });

const PLACES = ['outside a frame', 'in a frame, outside a render pass', 'inside a render pass'];

interface Recording {
  /** 0 outside a frame, 1 in a frame, 2 in a pass. */
  depth: number;
  buffers: { id: number; rects: number }[];
  submitted: number;
  calls: unknown[];
}

function attempt(
  model: Recording,
  rhi: NullRHI,
  isLegal: boolean,
  op: keyof NullRHI,
  args: unknown[],
): unknown {
  const call = () => Reflect.apply(rhi[op] as () => unknown, rhi, args);
  const refusal = new RegExp(
    `${op}\\(\\) (was called ${PLACES[model.depth]}\\. Call it \\w|got buffer|cannot take)`,
  );
  if (isLegal) model.calls.push({ op, args: structuredClone(args) });
  const result = isLegal ? call() : assert.throws(call, refusal);
  assert.equal(rhi.calls.length, model.calls.length);
  assert.deepEqual(rhi.calls.at(-1), model.calls.at(-1));
  return result;
}

const move = (op: keyof NullRHI, from: number, to: number, args: unknown[] = []) =>
  command([], (model: Recording, rhi: NullRHI) => {
    attempt(model, rhi, model.depth === from, op, args);
    if (model.depth !== from) return;
    model.depth = to;
    if (op === 'submit') model.submitted = model.buffers.length;
  });

modelProperty(
  'NullRHI records each call with its arguments, and refuses one out of order',
  ({ NullRHI }) => ({
    model: { depth: 0, buffers: [], submitted: 0, calls: [] } as Recording,
    real: new NullRHI(),
  }),
  {
    createBuffer: command([fc.nat(3)], (model: Recording, rhi: NullRHI, rects: number) => {
      const data = new Float32Array(rects * FLOATS_PER_RECT).fill(0.5);
      model.buffers.push({ id: attempt(model, rhi, true, 'createBuffer', [data]) as number, rects });
    }),
    beginFrame: move('beginFrame', 0, 1),
    beginRenderPass: move('beginRenderPass', 1, 2, [createPass()]),
    draw: command([fc.nat(3), fc.nat(3)], (model: Recording, rhi: NullRHI, at: number, count: number) => {
      const { id, rects } = model.buffers[at] ?? { id: -1, rects: -1 };
      attempt(model, rhi, model.depth === 2 && at >= model.submitted && count <= rects, 'draw', [id, count]);
    }),
    endRenderPass: move('endRenderPass', 2, 1),
    submit: move('submit', 1, 0),
  },
);

sample('NullRHI keeps copies of its arguments, and refuses part of a rectangle', ({ NullRHI }) => {
  const rhi = new NullRHI();
  const [data, pass] = [new Float32Array(FLOATS_PER_RECT), createPass()];
  const buffer = rhi.createBuffer(data);
  rhi.beginFrame();
  rhi.beginRenderPass(pass);
  const recorded = structuredClone(rhi.calls);
  data.fill(1);
  Object.assign(pass.clearColor, [1]);
  Object.assign(pass.view, { x: 1 });
  assert.throws(
    () => rhi.createBuffer(new Float32Array(8)),
    /^RangeError: .* 7 floats a rectangle, so not 8/,
  );
  for (const count of [0.5, -1, 2])
    assert.throws(() => rhi.draw(buffer, count), /^RangeError: draw\(\) cannot take/);
  assert.deepEqual(rhi.calls, recorded);
});

property(
  'a drawn frame is the six calls, with the cube on top where it stands and all within the view',
  { level: anyName, inputs: heldInputs(isleInput, { minFrames: 0, maxFrames: 600 }) },
  ({ level, inputs }, subject) => {
    for (const game of [createGlimmerIsle(subject), createWildIsle(subject, level).game]) {
      for (const input of eachFrame(inputs)) game.step(input);
      const rhi = new subject.NullRHI();
      game.render(rhi);
      const ops = ['createBuffer', 'beginFrame', 'beginRenderPass', 'draw', 'endRenderPass', 'submit'];
      assert.deepEqual(
        rhi.calls.map(({ op }) => op),
        ops,
      );
      const [data, , pass] = rhi.calls.map(({ args }) => args[0]) as [Float32Array, undefined, RenderPass];
      assert.equal(rhi.calls[3]?.args[1], data.length / FLOATS_PER_RECT);
      const { x, z } = game.kernel.world.all()[0]?.transform ?? assert.fail('There is no cube.');
      assert.deepEqual(data.slice(-FLOATS_PER_RECT, -3), Float32Array.of(x - 0.5, z - 0.5, 1, 1));
      for (let at = 0; at < data.length; at += FLOATS_PER_RECT) {
        const [left = NaN, top = NaN, width = NaN, height = NaN] = data.slice(at);
        assert.ok(left >= pass.view.x && left + width <= pass.view.x + pass.view.width);
        assert.ok(top >= pass.view.y && top + height <= pass.view.y + pass.view.height);
      }
    }
  },
  0.1,
);

/** The rectangles of a frame, from back to front, with a letter for each colour in the order of first use. */
function pictureOf(game: { render(rhi: NullRHI): void }, rhi: NullRHI): string[] {
  game.render(rhi);
  const [data, , { clearColor }] = rhi.calls.map(({ args }) => args[0]) as [
    Float32Array,
    undefined,
    RenderPass,
  ];
  const colors = [Float32Array.from(clearColor).join()];
  return Array.from({ length: data.length / FLOATS_PER_RECT }, (_, at) => {
    const rect = data.subarray(at * FLOATS_PER_RECT, (at + 1) * FLOATS_PER_RECT);
    assert.ok(rect.subarray(4).every((part) => part >= 0 && part <= 1));
    if (!colors.includes(rect.subarray(4).join())) colors.push(rect.subarray(4).join());
    return `${rect.subarray(0, 4)} in colour ${colors.indexOf(rect.subarray(4).join())}`;
  });
}

/** The same from `[what, x, z, width, depth]`: two things have one colour only if they are of one kind. */
function expectedPicture(things: readonly (readonly [string, ...number[]])[]): string[] {
  const kinds = ['sea', ...new Set(things.map(([kind]) => kind))];
  return things.map(([kind, ...rect]) => `${Float32Array.from(rect)} in colour ${kinds.indexOf(kind)}`);
}

const square = (kind: string, x: number, z: number, side: number) =>
  [kind, x - side / 2, z - side / 2, side, side] as const;

property(
  'a frame shows the land with half a unit of beach, and each entity where it is, in the colour of its kind',
  { level: anyName, steps: fc.nat(30), input: isleInput },
  ({ level, steps, input }, subject) => {
    const [isle, wild] = [createGlimmerIsle(subject), createWildIsle(subject, level).game];
    wild.kernel.world.spawn('pearl', 1, 0, -7);
    for (const game of [isle, wild]) for (let step = 0; step < steps; step++) game.step(input);
    const { x, z } = isle.observe();
    assert.deepEqual(
      pictureOf(isle, new subject.NullRHI()),
      expectedPicture([square('sand', 0, 0, 17), square('grass', 0, 0, 16), square('cube', x, z, 1)]),
    );

    const { island, entities, quarry } = wild.observe();
    const land = (kind: string, edge: number) =>
      island.map(
        ([west, east], row) =>
          [kind, west - edge, row - 8 - edge, east - west + 2 * edge, 1 + 2 * edge] as const,
      );
    const [cube, ...others] = entities.map(({ handle, entity: { kind, transform } }) => {
      const isQuarry = JSON.stringify(handle) === JSON.stringify(quarry);
      return square(
        isQuarry ? 'quarry' : kind,
        transform.x,
        transform.z,
        { cube: 1, pearl: 0.3 }[kind] ?? 0.5,
      );
    });
    assert.deepEqual(
      pictureOf(wild, new subject.NullRHI()),
      expectedPicture([...land('sand', 0.5), ...land('grass', 0), ...others, cube as never]),
    );
  },
  0.2,
);
