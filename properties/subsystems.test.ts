import assert from 'node:assert/strict';
import * as fc from 'fast-check';
import {
  type Kernel,
  type KernelState,
  MoveSubsystem,
  type Subsystem,
  TimeSubsystem,
} from '../src/kernel/index.ts';
import { command } from '../src/properties/index.ts';
import { family } from './runner/family.ts';
import type { Subject } from './runner/subject.ts';

const { property, modelProperty, sample } = family(import.meta.url);

const OPTIONS = { frameArenaBytes: 64, stepSeconds: 1 / 60, maxStepsPerFrame: 4 };

interface Edge {
  readonly earlier: string;
  readonly later: string;
  readonly statedBy: 'dependencies' | 'before';
}

interface Graph {
  readonly names: string[];
  readonly edges: Edge[];
}

/** Boots, runs two steps and shuts down. Returns the order of booting, once the rest is seen to follow it. */
function runGraph({ names, edges }: Graph, { Kernel }: Subject): string[] {
  const log = { boot: [] as string[], step: [] as string[], shutdown: [] as string[] };
  const kernel = new Kernel(OPTIONS);
  for (const name of names) {
    kernel.register({
      name,
      dependencies: edges
        .filter((e) => e.statedBy === 'dependencies' && e.later === name)
        .map((e) => e.earlier),
      before: edges.filter((e) => e.statedBy === 'before' && e.earlier === name).map((e) => e.later),
      boot: () => log.boot.push(name),
      step: () => log.step.push(name),
      shutdown: () => log.shutdown.push(name),
    });
  }
  kernel.boot();
  kernel.tick(2 / 60);
  kernel.shutdown();
  assert.deepEqual(log.step, [...log.boot, ...log.boot]);
  assert.deepEqual(log.shutdown, log.boot.toReversed());
  return log.boot;
}

function assertOrdered(graph: Graph, subject: Subject): void {
  const order = runGraph(graph, subject);
  assert.deepEqual(order.toSorted(), graph.names.toSorted());
  for (const { earlier, later } of graph.edges) assert.ok(order.indexOf(earlier) < order.indexOf(later));
  assert.deepEqual(runGraph({ ...graph, names: graph.names.toReversed() }, subject), order);
}

function leadsTo(graph: Graph, from: string, to: string): boolean {
  return from === to || graph.edges.some((edge) => edge.earlier === from && leadsTo(graph, edge.later, to));
}

function assertNamesCycle({ edges }: Graph, error: Error): boolean {
  const cycle = /cycle: (.*?)\./.exec(error.message)?.[1]?.split(' -> ') ?? [];
  const isEdge = (name: string, at: number) => edges.some((e) => e.later === cycle[at] && e.earlier === name);
  return cycle.length > 1 && cycle[0] === cycle.at(-1) && cycle.slice(1).every(isEdge);
}

function addEdge(graph: Graph, subject: Subject, edge: Edge): void {
  const [owner, other] = edge.statedBy === 'before' ? [edge.earlier, edge.later] : [edge.later, edge.earlier];
  if (!graph.names.includes(owner)) graph.names.push(owner);
  const extended = { ...graph, edges: [...graph.edges, edge] };
  if (!graph.names.includes(other)) {
    assert.throws(() => runGraph(extended, subject), new RegExp(`"${owner}" needs "${other}"`));
  } else if (leadsTo(graph, edge.later, edge.earlier)) {
    assert.throws(
      () => runGraph(extended, subject),
      (error: Error) => assertNamesCycle(extended, error),
    );
  } else {
    graph.edges.push(edge);
    assertOrdered(graph, subject);
  }
}

const anyName = fc.constantFrom('a', 'b', 'c', 'd', 'e', 'f');

modelProperty(
  'subsystems run in dependency order however they were registered, and a cycle or a gap is named',
  (subject) => ({ model: { names: [], edges: [] } as Graph, real: subject }),
  {
    register: command([anyName], (graph: Graph, subject: Subject, name: string) => {
      if (!graph.names.includes(name)) graph.names.push(name);
      assertOrdered(graph, subject);
    }),
    depend: command([anyName, anyName], (graph: Graph, subject: Subject, later: string, earlier: string) =>
      addEdge(graph, subject, { earlier, later, statedBy: 'dependencies' }),
    ),
    precede: command([anyName, anyName], (graph: Graph, subject: Subject, earlier: string, later: string) =>
      addEdge(graph, subject, { earlier, later, statedBy: 'before' }),
    ),
  },
  0.5,
);

interface Life {
  phase: 'before boot' | 'after boot' | 'after shutdown';
  frame: number;
  registered: number;
}

/** A call that is allowed in one phase, and in any other is refused with that phase's name. */
const allowed = (
  method: 'register' | 'boot' | 'tick' | 'step' | 'save' | 'restore' | 'shutdown',
  phase: Life['phase'],
  argument: (kernel: Kernel, life: Life) => unknown = () => {},
  next = phase,
) =>
  command([], (life: Life, kernel: Kernel) => {
    const frames = method === 'tick' || method === 'step' ? 1 : 0;
    if (life.phase === phase) {
      kernel[method](argument(kernel, life) as never);
      Object.assign(life, { phase: next, frame: life.frame + frames });
    } else
      assert.throws(() => kernel[method](0 as never), new RegExp(`${method}\\(\\) was called ${life.phase}`));
    assert.equal(kernel.frame, life.frame);
  });

modelProperty(
  'using the kernel out of order is a clear error and changes nothing',
  ({ Kernel }) => ({
    model: { phase: 'before boot', frame: 0, registered: 0 } as Life,
    real: new Kernel(OPTIONS),
  }),
  {
    register: allowed('register', 'before boot', (_, life) => ({ name: `${life.registered++}`, step() {} })),
    boot: allowed('boot', 'before boot', undefined, 'after boot'),
    tick: allowed('tick', 'after boot', () => 0.01),
    step: allowed('step', 'after boot'),
    save: allowed('save', 'after boot'),
    restore: allowed('restore', 'after boot', (kernel) => kernel.save()),
    shutdown: allowed('shutdown', 'after boot', undefined, 'after shutdown'),
  },
  0.5,
);

property(
  'a tick resets the arena, then runs time and move once for each step that is due',
  { stepsDue: fc.array(fc.nat(6)), vx: fc.integer(), vz: fc.integer() },
  ({ stepsDue, vx, vz }, { Kernel }) => {
    const kernel = new Kernel(OPTIONS);
    const time = new TimeSubsystem();
    kernel.register(new MoveSubsystem(kernel.world)).register(time);
    kernel.register({ name: 'scratch', step: (_dt, { arena }) => arena.alloc(16) }).boot();
    const { entity } = kernel.world.spawn('cube', 0, 5, 0);
    Object.assign(entity, { vx, vz });
    let [x, z, total] = [0, 0, 0];
    for (const due of stepsDue) {
      const steps = Math.min(due, 4);
      assert.deepEqual(kernel.tick(due / 60), { steps, droppedSteps: due - steps });
      for (let step = 0; step < steps; step++)
        [x, z, total] = [x + vx * (1 / 60), z + vz * (1 / 60), total + 1];
      assert.deepEqual(entity.transform, { x, y: 5, z });
      assert.deepEqual(
        [kernel.arena.usedBytes, time.steps, time.seconds],
        [16 * steps, total, total * (1 / 60)],
      );
    }
  },
);

function bootWith({ Kernel }: Subject, ...subsystems: (Partial<Subsystem> & { name: string })[]): Kernel {
  const kernel = new Kernel(OPTIONS);
  for (const subsystem of subsystems) kernel.register({ step() {}, ...subsystem });
  kernel.boot();
  return kernel;
}

sample('a subsystem that throws does not keep the others from shutting down', (subject) => {
  const stopped: string[] = [];
  const sound = { name: 'a', shutdown: () => stopped.push('a') };
  const fail = (message: string) => () => assert.fail(message);
  assert.throws(() => bootWith(subject, sound, { name: 'b', boot: fail('no boot') }), { message: 'no boot' });
  const kernel = bootWith(
    subject,
    sound,
    { name: 'b', shutdown: fail('one') },
    { name: 'c', shutdown: fail('two') },
  );
  assert.throws(() => kernel.shutdown(), { name: 'AggregateError', message: /two; .*one/ });
  assert.deepEqual(stopped, ['a', 'a']);
});

sample("a second subsystem of one name, and another kernel's save, are refused", (subject) => {
  assert.throws(() => bootWith(subject, { name: 'a' }, { name: 'a' }), /"a" is registered already/);
  const [one, other] = ['a', 'b'].map((name) =>
    bootWith(subject, { name, save() {}, restore() {} }, { name: 'c' }),
  );
  assert.throws(() => one?.restore(other?.save() as KernelState), /subsystems with state are \["a"\]\./);
});

property(
  'from inside a subsystem the kernel can only be saved, and only by the first or the last of a step',
  { count: fc.integer({ min: 1, max: 4 }) },
  ({ count }, { Kernel }) => {
    const kernel = new Kernel(OPTIONS);
    const inside = (canSave: boolean) => () => {
      for (const method of ['tick', 'step', 'shutdown', 'restore', 'boot', 'register', 'save'] as const) {
        if (method === 'save' && canSave) kernel.save();
        else
          assert.throws(
            () => kernel[method](0 as never),
            new RegExp(`${method}\\(\\) was called from inside a subsystem`),
          );
      }
    };
    for (let at = 0; at < count; at++)
      kernel.register({ name: `${at}`, boot: inside(false), step: inside(at === 0 || at === count - 1) });
    kernel.boot();
    assert.equal(kernel.tick(2 / 60).steps, 2);
  },
  0.2,
);

sample(
  "a subsystem's save is copied both ways, but for what cannot be, is frozen, or is an entity",
  (subject) => {
    let state: Record<string, unknown> = {};
    const restore = (saved: typeof state) => (state = saved);
    const kernel = bootWith(subject, {
      name: 'a',
      save: () => state,
      restore,
      step: (_, { arena }) => arena.alloc(1),
    });
    const { entity } = kernel.world.spawn('cube', 0, 0, 0);
    const kept = { entity, at: entity.transform, rules: Object.freeze({}), made: new Date(0), onHit() {} };
    const first = Object.defineProperty({ ...kept, list: [1], self: {} }, 'size', { get: () => 5 });
    state = first.self = first;
    kernel.step();
    kernel.restore(kernel.save());
    for (const [key, value] of Object.entries(kept)) assert.equal(state[key], value);
    assert.ok(state !== first && state.list !== first.list && state.self === state && state.size === 5);
    assert.equal(kernel.arena.usedBytes, 0);
  },
);

sample('when a subsystem refuses its save, every entity is the object that it was', (subject) => {
  const kernel = bootWith(subject, {
    name: 'a',
    save: () => true,
    restore: (saved) => assert.ok(saved, 'no good'),
  });
  const stays = kernel.world.spawn('cube', 0, 0, 0).entity;
  const saved = { ...kernel.save(), subsystems: [['a', false]] as const };
  const [younger, data] = [kernel.world.spawn('pearl', 0, 0, 0).entity, { hp: 1 }];
  stays.data = data;
  assert.throws(() => kernel.restore(saved), /no good/);
  assert.ok(kernel.world.all().every((entity, at) => entity === [stays, younger][at]) && stays.data === data);
  assert.equal(kernel.world.size, 2);
});

sample('a chain of 20,000 subsystems is put in order', (subject) => {
  const order: number[] = [];
  const chain = Array.from({ length: 20_000 }, (_, n) => ({
    name: `${n}`,
    before: n === 0 ? [] : [`${n - 1}`],
    step: () => order.push(n),
  }));
  const kernel = new subject.Kernel(OPTIONS);
  for (const link of chain) kernel.register(link);
  kernel.boot();
  kernel.step();
  assert.ok(order.length === chain.length && order.every((n, at) => n === chain.length - 1 - at));
});
