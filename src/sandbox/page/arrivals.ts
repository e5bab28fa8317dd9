import { nextTurn, runMicrotasks } from './page-window.ts';

/** What is still in flight after this long is given up. */
const GIVE_UP_MS = 8000;
/** In another order than they started in, one piece of work may be waiting for the result of another. */
const OUT_OF_ORDER_MS = 250;

/** A piece of work's place in the order of results: the highest comes first. */
export interface Turn {
  readonly priority: number;
  /** How many frames late it comes. */
  readonly delayFrames: number;
  end(): void;
}

interface Work {
  readonly name: string;
  readonly turn: Turn | undefined;
  /** Of work that begins only in its turn. */
  readonly begin: (() => void) | undefined;
  deliver?: () => void;
}

/**
 * All that a page has in flight. The results reach it one at a time, between two frames and in the order in which
 * the work started, however quick each really was.
 */
export class Arrivals {
  /** Hears of each piece of work as it starts. */
  readonly onStart = new Set<() => void>();
  private readonly works = new Set<Work>();
  /** Those that are to come in a later frame, each with the frames that it has yet to wait. */
  private readonly late = new Map<Work, number>();
  private readonly turnOf: (name: string) => Turn | undefined;
  private readonly warn: (text: string) => void;
  private wake: (() => void) | undefined;

  /** `turnOf` can give a piece of work another place than the last. */
  constructor(turnOf: Arrivals['turnOf'], warn: Arrivals['warn']) {
    this.turnOf = turnOf;
    this.warn = warn;
  }

  get isEmpty(): boolean {
    return this.works.size === 0;
  }

  /** Lets these frames go by for what is late. */
  passFrames(frames: number): void {
    for (const [work, left] of this.late) {
      if (left > frames) this.late.set(work, left - frames);
      else if (this.late.delete(work)) this.works.add(work);
    }
  }

  private add(name: string, turn?: Turn, begin?: () => void): (deliver?: () => void) => void {
    const work: Work = { name, turn, begin };
    for (const listener of this.onStart) listener();
    if (turn?.delayFrames) this.late.set(work, turn.delayFrames);
    else this.works.add(work);
    return (deliver = () => {}) => {
      if (!this.works.has(work) && !this.late.has(work)) return deliver();
      work.deliver ??= deliver;
      this.wake?.();
    };
  }

  /** Says that some work has started. When it is done, call the result with a function that tells the game. */
  start(name: string): (deliver?: () => void) => void {
    return this.add(name, this.turnOf(name));
  }

  /** For work that begins only when its turn has come. It gives a function that tells the game. */
  startInTurn(name: string, work: () => Promise<() => void>): void {
    const finish = this.add(name, this.turnOf(name), () => void work().then(finish));
  }

  /** Tells the game of something that needs no work, and that always comes in this order. */
  queue(deliver: () => void): void {
    this.add('a task')(deliver);
  }

  /** For work whose result the browser gives the game itself. The next frame only waits for it. */
  awaitEvent(name: string, target: EventTarget, types: readonly string[]): void {
    const finish = this.add(name);
    // Frames are played in microtasks, which would all come before the event's other listeners.
    for (const type of types) target.addEventListener(type, () => void nextTurn().then(() => finish()));
  }

  /** The next frame waits for the tasks that the page has queued so far. */
  awaitTasks(): void {
    const finish = this.add('a message');
    void nextTurn()
      .then(nextTurn)
      .then(() => finish());
  }

  /** A promise of the same result, which settles when its turn comes. */
  hold<Value>(name: string, promise: PromiseLike<Value>, Held: PromiseConstructor): Promise<Value> {
    const finish = this.start(name);
    return new Held((resolve, reject) => {
      promise.then(
        (value) => finish(() => resolve(value)),
        (error) => finish(() => reject(error)),
      );
    });
  }

  private next(among: Iterable<Work>): Work | undefined {
    let best: Work | undefined;
    for (const work of among) {
      if (!best || (work.turn && best.turn && work.turn.priority > best.turn.priority)) best = work;
      if (!best.turn) break;
    }
    return best;
  }

  private async waitFor(work: Work, limitMs: number): Promise<void> {
    let timer: ReturnType<typeof setTimeout> | undefined;
    await new Promise<void>((resolve) => {
      timer = setTimeout(resolve, limitMs);
      this.wake = () => work.deliver && resolve();
    });
    clearTimeout(timer);
  }

  private take(work: Work): void {
    this.works.delete(work);
    work.turn?.end();
  }

  /** Gives the game the next result, once there is one. */
  async deliverNext(): Promise<void> {
    let work = this.next(this.works) as Work;
    const [oldest] = this.works;
    if (!work.deliver && !work.begin && work !== oldest) {
      await this.waitFor(work, OUT_OF_ORDER_MS);
      if (!work.deliver) work = oldest as Work;
    }
    work.begin?.();
    if (!work.deliver) await this.waitFor(work, GIVE_UP_MS);
    if (!work.deliver && this.works.has(work))
      this.warn(`${work.name} had no result after ${GIVE_UP_MS / 1000} s, and the page went on without it`);
    this.take(work);
    work.deliver?.();
    await runMicrotasks();
  }

  /** The document has gone, and with it all that it was waiting for. */
  clear(): void {
    this.passFrames(Infinity);
    this.onStart.clear();
    for (const work of this.works) {
      this.take(work);
      work.deliver = () => {};
    }
    this.wake?.();
  }
}
