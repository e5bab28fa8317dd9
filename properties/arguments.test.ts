import assert from 'node:assert/strict';
import { MoveSubsystem, normalizePath, seedFromString } from '../src/kernel/index.ts';
import { recordedInput, WILD_LEVELS } from '../src/kernel/isle/index.ts';
import { KernelHarness } from '../src/kernel/testing/index.ts';
import { family } from './runner/family.ts';
import type { Subject } from './runner/subject.ts';

const { sample } = family(import.meta.url);

/** Values that an argument must take, and values that it must refuse, each with how the message shows it. */
interface Kind {
  readonly error: string;
  readonly good: readonly unknown[];
  readonly bad: readonly (readonly [value: unknown, shown: string])[];
}

const numbers = (good: number[], bad: number[]): Kind => ({
  error: 'RangeError',
  good,
  bad: [
    ...[...bad, NaN, Infinity, null].map((value) => [value, `${value}`] as const),
    ['1', '"1"'],
    [[1], '[Array]'],
  ],
});

const typed = (good: unknown[], ...bad: Kind['bad']): Kind => ({
  error: 'TypeError',
  good,
  bad: [[7, '7'], [null, 'null'], [['a'], '[Array]'], ...bad],
});

const FINITE = numbers([0, -1.5], [-Infinity]);
const DURATION = numbers([0, 1.5], [-1e-9]);
const COUNT = numbers([0, 1], [-1, 0.5]);
const STRING = typed(['a'], [undefined, 'undefined'], [{ id: 1 }, '[Object]']);
const HANDLE = typed(
  [{ index: 9, generation: 9 }],
  ...[{ index: 0 }, { generation: 0 }, { handle: { index: 0, generation: 0 } }].map(
    (value) => [value, '[Object]'] as const,
  ),
);
const FUNCTION = typed(
  [() => {}],
  [async () => {}, '[AsyncFunction]'],
  [function* () {}, '[GeneratorFunction]'],
);

const OPTIONS = { frameArenaBytes: 8, stepSeconds: 1, maxStepsPerFrame: 1 };
const PASS = { clearColor: [0, 0, 0], view: { x: 0, y: 0, width: 1, height: 1 } } as const;
const LINK = { from: 'a', to: 'a' };

type Argument = readonly [name: string, kind: Kind, pass: (value: never) => unknown];

function listArguments(subject: Subject): Record<string, Argument[]> {
  const { Rng, World, SlotMap, Kernel, FakeClock, FakeIO, FakeNetwork, NullRHI, GlimmerIsle, WildIsle } =
    subject;
  const register = (fields: object) =>
    new Kernel(OPTIONS).register({ name: 'a', step() {}, save() {}, restore() {}, ...fields });
  const beginPass = (fields: object) => {
    const rhi = new NullRHI();
    rhi.beginFrame();
    rhi.beginRenderPass({ ...PASS, ...fields });
  };
  const network = new FakeNetwork(new FakeClock());
  network.endpoint('a');
  const io = new FakeIO(new FakeClock()).registerText('a', '');
  const wild = () => ({ io: new KernelHarness({ level: '', files: WILD_LEVELS }).io, rng: new Rng(1) });
  return {
    randomness: [
      ['seedFromString(): text', STRING, (text) => seedFromString(text)],
      ['stream(): label', STRING, (label) => new Rng(1).stream(label)],
      ['split(): label', STRING, (label) => new Rng(1).split(label)],
      ['A seed', numbers([-1, 2 ** 40], [0.5]), (seed) => new Rng(seed)],
    ],
    'the world': [
      ['spawn(): kind', STRING, (kind) => new World().spawn(kind, 0, 0, 0)],
      ['spawn(): x', FINITE, (x) => new World().spawn('a', x, 0, 0)],
      ['spawn(): y', FINITE, (y) => new World().spawn('a', 0, y, 0)],
      ['spawn(): z', FINITE, (z) => new World().spawn('a', 0, 0, z)],
      ['handle', HANDLE, (handle) => new World().get(handle)],
      ['handle', HANDLE, (handle) => new World().despawn(handle)],
      ['copy', typed([() => {}], [undefined, 'undefined']), (copy) => new SlotMap().save(copy)],
      ['world', typed([new World()], [new Kernel(OPTIONS), '[Object]']), (world) => new MoveSubsystem(world)],
    ],
    'the kernel': [
      ['frameArenaBytes', COUNT, (frameArenaBytes) => new Kernel({ ...OPTIONS, frameArenaBytes })],
      ['stepSeconds', numbers([1e-3], [0, -1]), (stepSeconds) => new Kernel({ ...OPTIONS, stepSeconds })],
      [
        'maxStepsPerFrame',
        numbers([1], [0, 1.5]),
        (max) => new Kernel({ ...OPTIONS, maxStepsPerFrame: max }),
      ],
      ['elapsedSeconds', DURATION, (seconds) => new Kernel(OPTIONS).loop.advance(seconds)],
      ['sizeBytes', COUNT, (size) => new Kernel(OPTIONS).arena.alloc(size)],
      [
        'alignment',
        numbers([1, 64], [0, 3, -4, 1.5, 2 ** 32 + 2]),
        (to) => new Kernel(OPTIONS).arena.alloc(1, to),
      ],
      ['subsystem.name', STRING, (name) => register({ name })],
      ...['step', 'boot', 'shutdown', 'save', 'restore'].map(
        (hook): Argument => [`Subsystem "a": ${hook}`, FUNCTION, (run) => register({ [hook]: run })],
      ),
    ],
    'the doubles': [
      ['startMs', FINITE, (ms) => new FakeClock(ms)],
      ['ms', DURATION, (ms) => new FakeClock().advance(ms)],
      ['clock', typed([undefined], [{ now() {} }, '[Object]']), (clock) => new FakeIO(clock)],
      ['path', STRING, (path) => io.exists(path)],
      ['path', STRING, (path) => normalizePath(path)],
      ['registerText("b"): text', STRING, (text) => io.registerText('b', text)],
      ['failAt', numbers([-1, 0], [-2, 0.5]), (at) => io.registerBytes('b', new Uint8Array(), at)],
      ['delayMs', DURATION, (ms) => io.setDelay('a', ms)],
      ['level', STRING, (level) => new KernelHarness({ level })],
      ['files', typed([{}], [new Map(), '[Map]']), (files) => new KernelHarness({ level: '', files })],
      ['createBuffer(): rects', typed([new Float32Array()]), (rects) => new NullRHI().createBuffer(rects)],
      ...[0, 1, 2].map(
        (at): Argument => [
          `beginRenderPass(): clearColor[${at}]`,
          FINITE,
          (value) => beginPass({ clearColor: PASS.clearColor.with(at, value) }),
        ],
      ),
      ...Object.keys(PASS.view).map(
        (field): Argument => [
          `beginRenderPass(): view.${field}`,
          FINITE,
          (value) => beginPass({ view: { ...PASS.view, [field]: value } }),
        ],
      ),
      [
        'beginRenderPass(): clearColor[0]',
        { ...FINITE, good: [], bad: [[null, 'undefined']] },
        (clearColor) => beginPass({ clearColor }),
      ],
      [
        'beginRenderPass(): view.x',
        { ...FINITE, good: [], bad: [[null, 'undefined']] },
        (view) => beginPass({ view }),
      ],
    ],
    'the network': [
      ['endpoint(): name', STRING, (name) => network.endpoint(name)],
      ['A latency', typed([undefined, {}]), (latency) => new FakeNetwork(new FakeClock(), latency)],
      ['delayMs', DURATION, (delayMs) => new FakeNetwork(new FakeClock(), { delayMs })],
      ['jitterMs', DURATION, (ms) => network.apply({ type: 'latency', ...LINK, jitterMs: [0, ms] })],
      ['ms', DURATION, (ms) => network.apply({ type: 'delay', ...LINK, ms })],
      ['ms', DURATION, (ms) => network.apply({ type: 'duplicate', ...LINK, ms })],
      ['ms', DURATION, (ms) => network.apply({ type: 'partition', endpoints: ['a'], ms })],
    ],
    'the games': [
      ['options', typed([undefined, {}]), (options) => new GlimmerIsle(options)],
      ['input.dx', FINITE, (dx) => new GlimmerIsle().step({ dx, dz: 0 })],
      ['input.dz', FINITE, (dz) => new GlimmerIsle().step({ dx: 0, dz })],
      ['frames', COUNT, (frames) => recordedInput(frames)],
      ['level', STRING, (level) => new WildIsle({ ...wild(), level })],
    ],
  };
}

for (const area of ['randomness', 'the world', 'the kernel', 'the doubles', 'the network', 'the games']) {
  sample(`in ${area}, a wrong argument is refused with its name and its value`, (subject) => {
    for (const [name, { error, good, bad }, pass] of listArguments(subject)[area] as Argument[]) {
      for (const value of good) pass(value as never);
      for (const [value, shown] of bad) {
        const isRefusal = (thrown: Error) =>
          `${thrown}`.startsWith(`${error}: ${name} must `) && thrown.message.includes(`, not ${shown}.`);
        assert.throws(() => pass(value as never), isRefusal, `${name} took ${shown}.`);
      }
    }
  });
}

sample('a misspelt option is refused, where its default would stay in force', (subject) => {
  const { FakeClock, FakeNetwork, GlimmerIsle } = subject;
  const network = new FakeNetwork(new FakeClock());
  network.endpoint('a');
  assert.throws(
    () => new FakeNetwork(new FakeClock(), { delay: 5 } as never),
    /"delay", only delayMs, jitterMs\./,
  );
  assert.throws(() => network.apply({ type: 'latency', ...LINK, ms: 5 } as never), /cannot have "ms"/);
  assert.throws(() => new GlimmerIsle({ number: 1 } as never), /"number", only numbers, kernel\./);
});

sample('a subsystem that the kernel would run only in part is refused', ({ Kernel }) => {
  const kernel = new Kernel(OPTIONS);
  const register = (fields: object) => () => kernel.register({ name: 'a', step() {}, ...fields });
  assert.throws(() => kernel.register(undefined as never), /subsystem\.name must be/);
  assert.throws(register({ step: undefined }), /"a": step must be a function/);
  for (const hook of ['save', 'restore'])
    assert.throws(register({ [hook]() {} }), /"a": save and restore go together/);
  for (const field of ['dependencies', 'before']) {
    for (const names of ['', 'time', null, ['time', { name: 'move' }]])
      assert.throws(register({ [field]: names }), new RegExp(`"a": ${field} must be an array of the names`));
  }
  register({})();
});
