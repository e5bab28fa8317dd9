import { define, type GameWindow, runMicrotasks } from './page-window.ts';

type Callback = (...args: unknown[]) => unknown;
type OnError = (error: unknown) => void;

interface Timer {
  dueMs: number;
  /** How many timers have set each other to get to this one. */
  depth: number;
  readonly everyMs: number | undefined;
  readonly fire: () => void;
}

/** As the HTML standard has it, so that timers which set each other cannot keep a frame from ending. */
const NESTED = { depth: 5, leastMs: 4 };
/** What an idle callback is told it has left, and how much of that each question uses up. */
const IDLE = { budgetMs: 10, perReadMs: 0.25 };

function run(callback: () => void, onError: OnError): void {
  try {
    callback();
  } catch (error) {
    onError(error);
  }
}

function mayTakeArgument(callback: Callback): boolean {
  const text = callback.length === 0 && Function.prototype.toString.call(callback);
  return !text || !/^[^(]*\(\s*\)/.test(text) || /\barguments\b|\[native code\]/.test(text);
}

/** A page's time. Its timers and animation frames run when `advance` says so, and never by the real clock. */
export class Scheduler {
  nowMs = 0;
  /** Makes of the page's time what an animation frame is given. */
  stamp: (nowMs: number) => unknown = (nowMs) => nowMs;
  /** Some callback of an animation frame may have looked at its timestamp. */
  hasGivenStamp = false;
  /** Runs after a frame's timers, and before its callbacks. Says whether it may have run any of the page's code. */
  beforeFrame = () => false;
  private readonly timers = new Map<number, Timer>();
  private frameCallbacks = new Map<number, Callback>();
  /** Those of the animation frame that is running, which can still be cancelled. */
  private running = new Map<number, Callback>();
  private lastId = 0;
  private depth = 0;

  private delay(wantedMs: number, depth: number): number {
    return Math.max(wantedMs, depth > NESTED.depth ? NESTED.leastMs : 0);
  }

  after(delayMs: number, fire: () => void, repeats = false): number {
    const depth = this.depth + 1;
    const dueMs = this.nowMs + this.delay(delayMs, depth);
    this.timers.set(++this.lastId, { dueMs, depth, everyMs: repeats ? delayMs : undefined, fire });
    return this.lastId;
  }

  /** Nothing of the page is going to run unless it gets an event. */
  get isIdle(): boolean {
    return this.timers.size + this.frameCallbacks.size === 0;
  }

  /** Drops what the last document has left. */
  clear(): void {
    this.timers.clear();
    this.frameCallbacks.clear();
    this.running.clear();
  }

  /** Takes over a document or a worker. Its callbacks run for as long as `isAlive` says. */
  install(window: GameWindow, isAlive = () => true): void {
    const timer =
      (repeats: boolean) =>
      (callback: unknown, delay: number, ...args: unknown[]) => {
        const fire = () =>
          isAlive() &&
          (typeof callback === 'function' ? callback.apply(window, args) : window.eval(String(callback)));
        return this.after(Math.max(0, delay | 0), fire, repeats);
      };
    const clear = (id: unknown) => void this.timers.delete(Number(id));
    const request = (callback: Callback) => {
      if (typeof callback !== 'function')
        throw new window.TypeError('requestAnimationFrame needs a function');
      this.hasGivenStamp ||= mayTakeArgument(callback);
      this.frameCallbacks.set(++this.lastId, (stamp) => isAlive() && callback(stamp));
      return this.lastId;
    };
    const cancel = (id: number) => void (this.frameCallbacks.delete(id) || this.running.delete(id));
    const whenIdle = (callback: Callback) => {
      let reads = 0;
      const timeRemaining = () => Math.max(0, IDLE.budgetMs - IDLE.perReadMs * reads++);
      return this.after(1, () => callback({ didTimeout: false, timeRemaining }));
    };
    define(window, {
      ...{ setTimeout: timer(false), setInterval: timer(true), clearTimeout: clear, clearInterval: clear },
      ...{ requestAnimationFrame: request, webkitRequestAnimationFrame: request },
      ...{ cancelAnimationFrame: cancel, webkitCancelAnimationFrame: cancel },
      ...{ requestIdleCallback: whenIdle, cancelIdleCallback: clear },
    });
    define(window.AbortSignal, {
      timeout: (delayMs: number) => {
        const controller = new window.AbortController();
        this.after(delayMs, () =>
          controller.abort(new window.DOMException('signal timed out', 'TimeoutError')),
        );
        return controller.signal;
      },
    });
    // Not all browsers have these, so a page that uses them can do without.
    Reflect.deleteProperty(window, 'scheduler');
    Reflect.deleteProperty(window.Atomics, 'waitAsync');
    Object.defineProperty(window.document.timeline, 'currentTime', {
      get: () => {
        this.hasGivenStamp = true;
        return Number(this.stamp(this.nowMs));
      },
    });
  }

  /** The timer that is due first, and of those the one that was set first. */
  private takeDue(untilMs: number): Timer | undefined {
    let first: [number, Timer] | undefined;
    for (const entry of this.timers)
      if (entry[1].dueMs <= untilMs && entry[1].dueMs < (first?.[1].dueMs ?? Infinity)) first = entry;
    if (!first) return undefined;
    const [id, timer] = first;
    this.nowMs = Math.max(this.nowMs, timer.dueMs);
    this.depth = timer.depth;
    if (timer.everyMs === undefined) this.timers.delete(id);
    else timer.dueMs += this.delay(timer.everyMs, ++timer.depth);
    return timer;
  }

  /** Lets a second pass in a hidden tab. A browser then makes no animation frame, and wakes for its timers only once. */
  async sleep(onError: OnError): Promise<void> {
    const untilMs = this.nowMs + 1000;
    for (const timer of this.timers.values()) timer.dueMs = Math.max(timer.dueMs, untilMs);
    await this.runTimers(untilMs, onError);
  }

  private async runTimers(untilMs: number, onError: OnError): Promise<void> {
    for (let timer = this.takeDue(untilMs); timer; timer = this.takeDue(untilMs)) {
      run(timer.fire, onError);
      await runMicrotasks();
    }
    this.nowMs = untilMs;
    this.depth = 0;
  }

  /** Runs the timers that fall due in this time, and then one animation frame. */
  async advance(elapsedMs: number, onError: OnError): Promise<void> {
    await this.runTimers(this.nowMs + elapsedMs, onError);
    await this.animate(onError);
  }

  /** Lets time pass with no animation frame. Without `onError`, no timer runs either. */
  async passTo(untilMs: number, onError?: OnError): Promise<void> {
    if (onError) await this.runTimers(untilMs, onError);
    this.nowMs = untilMs;
  }

  async animate(onError: OnError, stampMs = this.nowMs): Promise<void> {
    if (this.beforeFrame()) await runMicrotasks();
    [this.running, this.frameCallbacks] = [this.frameCallbacks, this.running];
    const stamp = this.stamp(stampMs);
    for (const callback of this.running.values()) {
      run(() => callback(stamp), onError);
      await runMicrotasks();
    }
    this.running.clear();
  }
}
