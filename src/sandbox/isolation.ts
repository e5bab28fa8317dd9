import type { Simulation } from '../contract/simulation.ts';
import { isObjectOrFunction } from '../state/kinds.ts';
import { isThenable } from './thenable.ts';

/** Stands for a world that is no object, as in an engine whose `create` has nothing to return. */
class BoxedWorld {
  readonly value: unknown;

  constructor(value: unknown) {
    this.value = value;
  }
}

const unbox = (world: unknown) => (world instanceof BoxedWorld ? world.value : world);

/**
 * A simulation in which each world has a copy of the game to itself, and gets that copy's hooks. A copy is kept
 * for as long as its world is. `first` gives what belongs to no world, such as the input.
 */
export function isolateWorlds(first: Simulation, evaluate: () => Promise<Simulation>): Simulation {
  const copies = new WeakMap<object, Simulation>();
  const copyOf = (world: unknown) => copies.get(world as object) ?? first;
  /** Invariants, goals and the like get a state and no world, but always just after that world was observed. */
  let observed = first;
  let createReturnsWorld = false;

  async function make(hook: 'create' | 'load', call: (copy: Simulation) => unknown): Promise<unknown> {
    const copy = await evaluate();
    const result = call(copy);
    const made = isThenable(result) ? await result : result;
    if (hook === 'create') createReturnsWorld = made !== undefined;
    // The player tells the user of a `load` that forgets to return its world.
    else if (made === undefined && createReturnsWorld) return undefined;
    const world = isObjectOrFunction(made) ? made : new BoxedWorld(made);
    copies.set(world, copy);
    return world;
  }

  const rules = Object.keys(first.invariants ?? {}).map((name) => [
    name,
    (state: unknown) => observed.invariants?.[name]?.(state),
  ]);
  const isolated: Simulation = {
    create: (start) => make('create', (copy) => copy.create(start)),
    step: (world, input) => copyOf(world).step(unbox(world), input),
    observe(world) {
      observed = copyOf(world);
      return observed.observe ? observed.observe(unbox(world)) : unbox(world);
    },
    invariants: Object.fromEntries(rules),
    loop: (world, elapsedMs, nextInput) => copyOf(world).loop?.(unbox(world), elapsedMs, nextInput),
    dispose: (world) => copyOf(world).dispose?.(unbox(world)),
    name: first.name,
    input: first.input,
  };
  if (first.save) isolated.save = (world) => copyOf(world).save?.(unbox(world));
  if (first.loadInto) isolated.loadInto = (world, saved) => copyOf(world).loadInto?.(unbox(world), saved);
  if (first.load) isolated.load = (saved, start) => make('load', (copy) => copy.load?.(saved, start));
  if (typeof first.input === 'function')
    isolated.input = (world) => (copyOf(world).input as (world: unknown) => never)(unbox(world));
  if (first.canSave) isolated.canSave = (world) => copyOf(world).canSave?.(unbox(world)) as boolean;
  if (first.view) isolated.view = (world) => copyOf(world).view?.(unbox(world));
  if (first.wire) isolated.wire = (input) => observed.wire?.(input);
  if (first.moves) isolated.moves = (world) => copyOf(world).moves?.(unbox(world)) as unknown[];
  if (first.done) isolated.done = (state) => observed.done?.(state) as boolean;
  if (first.progress) isolated.progress = (state) => observed.progress?.(state) as number;
  isolated.properties = Object.fromEntries(
    Object.keys(first.properties ?? {}).map((name) => [
      name,
      (world: unknown) => copyOf(world).properties?.[name]?.(unbox(world)) as boolean,
    ]),
  );
  if (first.goals) {
    isolated.goals = Object.fromEntries(
      Object.keys(first.goals).map((name) => [
        name,
        (state: unknown) => observed.goals?.[name]?.(state) as boolean,
      ]),
    );
  }
  return Object.setPrototypeOf(isolated, first);
}
