import { IN_ORDER } from '../../protocol/play-modes.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { type Realm, wrapMethod } from '../patching.ts';
import type { Probe } from '../probes/probe.ts';
import { gameStack } from '../probes/stack.ts';
import type { Holds } from './holds.ts';
import type { ReadLog } from './read-log.ts';

/** Finished work waits for the rest in slices of this long. When a run has used them up, it waits no more. */
const WAIT = { sliceMs: 100, slices: 20 };
const MAX_DELAY_FRAMES = 30;

// Taken now, before it is patched.
const { then } = Promise.prototype;

interface Task {
  /** The highest is delivered first. */
  readonly priority: number;
  /** Between steps, it is not delivered before this frame. */
  readonly dueFrame: number;
  /** Tasks of one channel, such as one worker's messages, keep their order. */
  readonly channel: object | undefined;
  /** Where it was started, if a probe is watching. */
  readonly site: string | undefined;
  deliver?: () => void;
}

function mix(seed: number, index: number): number {
  const bits = Math.imul(seed ^ Math.imul(index + 1, 0x9e3779b9), 0x85ebca6b);
  return Math.imul(bits ^ (bits >>> 15), 0xc2b2ae35) >>> 8;
}

/**
 * Holds back the results of async work until all that was started has finished, and then delivers them in an
 * order that follows from a seed, and not from which was quicker. Seed 0 is last to first, at once. Work that is
 * held comes after the rest, in the order in which it started.
 */
export class AsyncOrder {
  private readonly position: Int32Array;
  private readonly log: ReadLog;
  private readonly nextTurn: () => Promise<void>;
  private readonly holds: Holds;
  private readonly probe: Probe | undefined;
  private readonly tasks = new Set<Task>();
  /** Taken when this is made, before they are patched. */
  private readonly real = {
    setTimeout: setTimeout.bind(globalThis),
    clearTimeout: clearTimeout.bind(globalThis),
    queueMicrotask: queueMicrotask.bind(globalThis),
  };
  private seed: number | undefined;
  private started = 0;
  private slicesLeft = WAIT.slices;
  private delivering: Promise<void> | undefined;
  private wake: (() => void) | undefined;

  constructor(
    position: Int32Array,
    log: ReadLog,
    nextTurn: () => Promise<void>,
    holds: Holds,
    probe?: Probe,
  ) {
    this.holds = holds;
    this.probe = probe;
    this.position = position;
    this.log = log;
    this.nextTurn = nextTurn;
  }

  /** Without a seed, what is held is delivered and nothing more is held. */
  set(seed: number | undefined): void {
    const held = [...this.tasks];
    this.tasks.clear();
    this.seed = seed;
    this.started = 0;
    this.slicesLeft = WAIT.slices;
    this.wake?.();
    for (const { deliver } of held) if (deliver) this.real.queueMicrotask(deliver);
  }

  private add(name: string, channel?: object): Task | undefined {
    this.log.note('async');
    const { holds, probe } = this;
    const reordered = probe?.experiment.reordered;
    if (this.seed === undefined && !reordered && !holds.covers('async-order')) return undefined;
    const site = reordered && probe?.site('async-order', name);
    const isHeld = holds.find('async-order', name) || (reordered && !reordered.includes(site?.id ?? ''));
    const seed = isHeld || this.seed === IN_ORDER ? undefined : this.seed;
    const index = this.started++;
    const priority = seed === undefined ? -1 - index : seed === 0 ? index : mix(seed, index);
    const dueFrame = (this.position[POSITION.frame] as number) + (seed ? priority % MAX_DELAY_FRAMES : 0);
    const task = { priority, dueFrame, channel, site: site?.id };
    if (site) probe?.noteRaces(site, new Set(Array.from(this.tasks, (other) => other.site)));
    this.tasks.add(task);
    return task;
  }

  private finish(task: Task | undefined, deliver: () => void): void {
    if (task && this.tasks.has(task)) {
      task.deliver = deliver;
      this.wake?.();
      void this.deliverDue();
    } else deliver();
  }

  /** Says that some work has started. When it is done, call the result with a function that tells the game. */
  start(name: string): (deliver: () => void) => void {
    // Node reads files too, to load modules.
    const task = gameStack(1).length > 0 ? this.add(name) : undefined;
    return (deliver) => this.finish(task, deliver);
  }

  /** For a page, which delivers its own results: their place in the order. Nothing if that is the usual one. */
  takeTurn(name: string): { priority: number; delayFrames: number; end(): void } | undefined {
    const task = this.add(name);
    if (!task) return undefined;
    const delayFrames = task.dueFrame - (this.position[POSITION.frame] as number);
    return { priority: task.priority, delayFrames, end: () => void this.tasks.delete(task) };
  }

  /** Says that a message is likely to come on this channel. Gives the task that stands for it. */
  expect(channel: object): Task | undefined {
    return (
      [...this.tasks].find((task) => task.channel === channel && !task.deliver) ??
      this.add('a message of a worker', channel)
    );
  }

  /** Says that a message has come. `deliver` tells the game. */
  receive(channel: object, deliver: () => void): void {
    this.finish(this.expect(channel), deliver);
  }

  /** A promise of the same result, which settles when its turn comes. */
  hold<Value>(name: string, promise: Promise<Value>): Promise<Value> {
    const { started } = this;
    const finish = this.start(name);
    if (this.started === started) return promise;
    return new Promise((resolve, reject) => {
      then.call(
        promise,
        (value) => finish(() => resolve(value)),
        (error) => finish(() => reject(error)),
      );
    });
  }

  /** Holds the results of these methods, where they are promises. */
  holdMethods(owner: object | undefined, keys: readonly string[]): void {
    for (const key of keys) {
      wrapMethod(owner, key, (real, self, args) => {
        const result = Reflect.apply(real, self, args);
        return result instanceof Promise ? this.hold(key, result) : result;
      });
    }
  }

  install(realm: Realm): void {
    this.holdMethods(realm, ['fetch']);
    this.holdMethods(realm.WebAssembly, [
      'compile',
      'instantiate',
      'compileStreaming',
      'instantiateStreaming',
    ]);
    const subtle = realm.crypto?.subtle && Object.getPrototypeOf(realm.crypto.subtle);
    this.holdMethods(subtle, Object.keys(subtle ?? {}));
  }

  /** Delivers what is due by this frame, or everything while a hook is waiting. */
  deliverDue(): Promise<void> | undefined {
    if (this.tasks.size > 0) this.delivering ??= this.deliverEach();
    return this.delivering;
  }

  private async deliverEach(): Promise<void> {
    // Each turn lets the game react to one result, and start more work, before the next is chosen.
    for (await this.nextTurn(); ; await this.nextTurn()) {
      await this.allFinished();
      const task = this.choose();
      if (!task) break;
      this.tasks.delete(task);
      // As a task of its own, so that what a callback throws is an uncaught error, as it would have been.
      this.real.queueMicrotask(task.deliver as () => void);
    }
    this.delivering = undefined;
    // A hook may yet wait for what is not due.
    if ([...this.tasks].some((task) => task.deliver)) then.call(this.nextTurn(), () => this.deliverDue());
  }

  private async allFinished(): Promise<void> {
    while (this.slicesLeft > 0 && [...this.tasks].some((task) => !task.deliver)) {
      await new Promise<void>((resolve) => {
        const timer = this.real.setTimeout(() => {
          this.slicesLeft--;
          this.position[POSITION.waits] = (this.position[POSITION.waits] as number) + 1;
          resolve();
        }, WAIT.sliceMs);
        this.wake = () => resolve(this.real.clearTimeout(timer));
      });
    }
  }

  private choose(): Task | undefined {
    const isBetweenSteps = this.position[POSITION.hook] === HOOK_CODES.timer;
    const frame = isBetweenSteps ? (this.position[POSITION.frame] as number) : Infinity;
    const blocked = new Set<object | undefined>();
    let chosen: Task | undefined;
    for (const task of this.tasks) {
      if (!task.deliver || blocked.has(task.channel)) continue;
      if (task.channel) blocked.add(task.channel);
      if (task.dueFrame <= frame && task.priority > (chosen?.priority ?? -Infinity)) chosen = task;
    }
    return chosen;
  }
}
