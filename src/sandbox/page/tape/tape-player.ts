import { RECORDER_GLOBAL, type TapeStart, type Task } from '../../../contract/tape.ts';
import type { TapeMismatch } from '../../../protocol/page.ts';
import { ANIMATION_EVENTS } from '../animations.ts';
import { define, type GameWindow, runMicrotasks } from '../page-window.ts';
import type { Scheduler } from '../scheduler.ts';
import { replayAnswers } from './answers.ts';
import { Callbacks } from './callbacks.ts';
import { EVENT_CLASSES, unpackEvent } from './events.ts';
import { type StartFile, watchFilePromises } from './files.ts';
import { ReadPlayer } from './reads.ts';
import { ScreenHashes } from './screen-hashes.ts';
import { seedRandom } from './taped-random.ts';
import { TargetNames } from './target-names.ts';

/** What a tape needs of the world that it plays in. */
export interface TapeWorld {
  readonly scheduler: Scheduler;
  onError(error: unknown): void;
  /** Calls `draw`, which gets this number if its line is held. */
  withHeldDraw(number: number, draw: () => unknown): unknown;
  /** Waits for all that is in flight. */
  settle(): Promise<void>;
  /** Tells the page that it has loaded. */
  finishLoading(): Promise<void>;
}

// The tab's own, which a document does not note as the page's listening.
const { addEventListener } = EventTarget.prototype;

/** Plays a recording's tasks in a world, in the place of its own time and input. */
export class TapePlayer {
  /** The first sign that the page does not play as it did. */
  mismatch: TapeMismatch['what'] | undefined;
  private readonly start: TapeStart;
  private readonly world: TapeWorld;
  private window!: GameWindow;
  private reads!: ReadPlayer;
  private names!: TargetNames;
  private callbacks!: Callbacks;
  private hashes!: ScreenHashes;
  private nextRandom: (() => void) | undefined;
  private files = 0;
  /** For each file that waits: the function that tells the page, or else its task, whichever came first. */
  private readonly arrived = new Map<number, (failed?: string) => void>();
  private readonly due = new Set<number>();
  private isReleased = false;
  private hasLoaded = false;
  private sending: Event | undefined;
  /** The document when the page last asked for its recording, which is where that ends. */
  private textWhenAsked: number | undefined;
  private keysDown = new Map<unknown, Task>();
  /** How much earlier than its task the last timestamp was, and what is added to that since a save was loaded. */
  private readonly lagUs = { last: 0, added: 0 };

  constructor(start: TapeStart, world: TapeWorld) {
    this.start = start;
    this.world = world;
  }

  readonly startFile: StartFile = () => {
    const file = ++this.files;
    return (deliver) => {
      if (this.isReleased || file > this.start.files || this.due.delete(file)) deliver?.();
      else if (deliver) this.arrived.set(file, deliver);
    };
  };

  /** Call when the sandbox has made all its own changes to the window. */
  install(window: GameWindow): void {
    const { start } = this;
    // The sandbox sends these by itself, but the player's browser sent them at other times.
    const keepBack = (event: Event) =>
      this.reads.isOn && event !== this.sending && event.stopImmediatePropagation();
    this.window = window;
    for (const type of [...ANIMATION_EVENTS, 'scroll']) addEventListener.call(window, type, keepBack, true);
    replayAnswers(window, start);
    watchFilePromises(window, this.startFile);
    this.names = new TargetNames(window, true, (sender, type) => {
      if (!EVENT_CLASSES.has(type)) addEventListener.call(sender, type, keepBack, true);
    });
    this.callbacks = new Callbacks(
      window,
      this.names,
      ({ timer }, run) => (timer || !this.reads.isOn) && run(),
    );
    this.hashes = new ScreenHashes(window);
    if (start.random !== undefined)
      this.nextRandom = seedRandom(window, start.random, this.hashes.countRandom);
    else if (start.heldRandom !== undefined)
      this.nextRandom = seedRandom(window, start.heldRandom, (seeded, real) =>
        this.isReleased ? real() : this.world.withHeldDraw(seeded, real),
      );
    this.reads = new ReadPlayer(window, start);
    this.reads.beginTask(start.lead[0]?.[0]?.reads);
    const text = () => {
      this.textWhenAsked = this.hashes.text();
      return '{}';
    };
    define(window, { [RECORDER_GLOBAL]: { text } });
    define(window.WebSocket.prototype, { send() {} });
    for (const owner of start.hasTouch
      ? [window, window.Document.prototype, window.HTMLElement.prototype]
      : [])
      define(owner, { ontouchstart: null });
  }

  private compare({ drawn, text }: Task): void {
    const own = this.hashes.takeDrawn(this.start.random !== undefined);
    if (drawn !== undefined && drawn !== own) this.mismatch ??= 'draws';
    const isAsked = drawn === undefined && text === this.textWhenAsked;
    if (text !== undefined && !isAsked && text !== this.hashes.text()) this.mismatch ??= 'text';
  }

  private send(task: Task): void {
    const { event: type, on = 'window', with: fields = {} } = task;
    const target = this.names.find(on) as (HTMLInputElement & HTMLFormElement) | undefined;
    if (type === 'keydown') this.keysDown.set(fields.code, task);
    else if (type === 'keyup') this.keysDown.delete(fields.code);
    if (!target) this.mismatch ??= 'event';
    else if (on !== 'window' && (type === 'focus' || type === 'blur'))
      target[type]?.({ preventScroll: true });
    else if (type === 'submit') target.requestSubmit?.();
    else {
      // Past any setter that a framework has put on the element, as a player's typing goes.
      if (typeof fields.value === 'string' && target.type !== 'file')
        Reflect.set(Object.getPrototypeOf(target), 'value', fields.value, target);
      this.sending = unpackEvent(this.window, task, this.names);
      target.dispatchEvent(this.sending);
    }
  }

  private async load(): Promise<void> {
    if (this.hasLoaded) return;
    this.hasLoaded = true;
    await this.world.finishLoading();
  }

  private async run(task: Task, timeUs: number, firesTimers: boolean): Promise<void> {
    const { callbacks, arrived, lagUs, world } = this;
    const { frame, timer, observer, file, event } = task;
    const callback = observer ?? (firesTimers ? timer : undefined);
    if (frame !== undefined) {
      lagUs.last = frame + lagUs.added;
      await world.scheduler.animate(world.onError, (timeUs - lagUs.last) / 1000);
    } else if (callback !== undefined) {
      if (callbacks.has(callback)) callbacks.force(callback, task.with);
      else this.mismatch ??= 'timer';
    } else if (file !== undefined) {
      const deliver = arrived.get(file);
      if (!arrived.delete(file)) this.due.add(file);
      deliver?.(task.failed);
    } else if (event === 'load' && task.on === 'window') await this.load();
    else if (event !== undefined) this.send(task);
  }

  /** Plays one frame's tasks. With `onlyEvents`, it leaves time to the caller. */
  async play(tasks: readonly Task[], onlyEvents = false): Promise<void> {
    const { scheduler, onError, settle } = this.world;
    const goesByTime = !this.start.timers && tasks.some(({ frame }) => frame !== undefined);
    this.reads.isOn = true;
    for (const task of tasks) {
      if (task === this.start.lead[0]?.[0] || (onlyEvents && (task.frame ?? task.timer) !== undefined))
        continue;
      const timeUs = Math.round(1000 * scheduler.nowMs) + task.after;
      if (!onlyEvents) await scheduler.passTo(timeUs / 1000, goesByTime ? onError : undefined);
      this.compare(task);
      this.reads.beginTask(task.reads);
      this.nextRandom?.();
      await this.run(task, timeUs, !goesByTime).catch(onError);
      await runMicrotasks();
      await settle();
    }
  }

  /** The next frame is not the recording's, so nothing waits for the tape any longer. */
  async release(): Promise<void> {
    this.reads.isOn = false;
    this.isReleased = true;
    for (const [file, deliver] of this.arrived) {
      this.arrived.delete(file);
      deliver();
      await runMicrotasks();
    }
    await this.load();
    this.holdOnly(new Map());
  }

  private holdOnly(keys: TapePlayer['keysDown']): void {
    for (const [code, task] of this.keysDown) if (!keys.has(code)) this.send({ ...task, event: 'keyup' });
    for (const [code, task] of keys) if (!this.keysDown.has(code)) this.send(task);
  }

  /** Gives a function that puts the keys back as they are now, and makes the next frame as long as it would be now. */
  remember(): () => void {
    const { lagUs } = this;
    const [keys, { last, added }] = [new Map(this.keysDown), lagUs];
    return () => {
      this.holdOnly(keys);
      lagUs.added = added + lagUs.last - last;
    };
  }
}
