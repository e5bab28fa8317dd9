import { ditherUs, HASH_EVERY_US, isPress, TAPE_LIMITS, type Task } from '../../../contract/tape.ts';
import { formatData, formatHeader } from '../../../replay/pieces.ts';
import { isCausedByScript } from '../browser-events.ts';
import { watchImages } from '../images.ts';
import type { GameWindow } from '../page-window.ts';
import { watchRequests } from '../requests.ts';
import { recordAnswers } from './answers.ts';
import { Callbacks } from './callbacks.ts';
import { EVENT_CLASSES, isSecret, packEvent } from './events.ts';
import { type StartFile, watchFilePromises } from './files.ts';
import { ReadRecorder } from './reads.ts';
import { ScreenHashes } from './screen-hashes.ts';
import { seedRandom } from './taped-random.ts';
import { TargetNames } from './target-names.ts';

export interface RecordingOptions {
  /** What the page's definition has to give `setup`, for the page to start as it did. */
  readonly level?: string;
  readonly seed?: number;
  /** The page or its definition, from where the file will be saved. Default: the page's own name. */
  readonly module?: string;
}

/** These change the document also if nothing listens for them. */
const ALWAYS = /^(click|input|submit|focus|blur)$/;

type Open = { -readonly [Key in keyof Task]: Task[Key] };

/** Records a player's page while it runs at its own speed. Make it before any other script runs. */
export class TapeRecorder {
  private readonly window: GameWindow;
  private readonly realNow: () => number;
  private readonly realSetTimeout: (callback: () => void, delayMs: number) => unknown;
  private readonly start;
  private readonly reads: ReadRecorder;
  private readonly hashes: ScreenHashes;
  private readonly names: TargetNames;
  private readonly nextRandom: () => void;
  /** The text of each task that has ended. */
  private readonly lines: string[] = [];
  private characters = 0;
  private isFull = false;
  private task: Open = { after: 0 };
  private timeUs = 0;
  private hashedAtUs = 0;
  private files = 0;
  private filesOfLoad = 0;
  private isPressed = false;
  /** A replay runs all of the page's scripts before any task, so tasks wait for that. */
  private isParsed: boolean;
  private clicked: Element | undefined;

  constructor(window: GameWindow) {
    const { document, location, performance, innerWidth: width, innerHeight: height } = window;
    const { addEventListener } = window.EventTarget.prototype;
    this.window = window;
    this.realNow = performance.now.bind(performance);
    this.realSetTimeout = window.setTimeout.bind(window);
    this.isParsed = document.readyState === 'complete';
    this.start = {
      engine: navigator.userAgent,
      module: decodeURI(location.pathname.replace(/.*\//, '')).replace(/^(?!.*\.html?$).*/, 'index.html'),
      local: { width, height, pixelRatio: window.devicePixelRatio },
      tape: {
        address: location.search + location.hash,
        hasTouch: 'ontouchstart' in window,
        random: crypto.getRandomValues(new Uint32Array(1))[0] as number,
        answers: recordAnswers(window),
      },
    };
    this.watchEvents();
    const startFile: StartFile = () => this.startFile();
    watchImages(window, { start: startFile });
    watchRequests(window, { start: startFile });
    watchFilePromises(window, startFile);
    this.names = new TargetNames(window, false, (sender, type) => {
      if (!EVENT_CLASSES.has(type)) addEventListener.call(sender, type, this.onSent, true);
    });
    new Callbacks(window, this.names, (due, run) => this.whenParsed(due, run));
    this.hashes = new ScreenHashes(window);
    this.nextRandom = seedRandom(window, this.start.tape.random, this.hashes.countRandom);
    this.reads = new ReadRecorder(window);
    this.watchFrames();
  }

  private ended(): Task {
    const { reads } = this.reads;
    return reads.length > 0 ? { ...this.task, reads } : this.task;
  }

  private begin(task: Omit<Open, 'after'>, nowMs = this.realNow()): void {
    const timeUs = Math.max(this.timeUs, Math.round(1000 * nowMs));
    const isFrame = task.frame !== undefined;
    if (!this.isFull)
      this.characters += (this.lines[this.lines.push(formatData(this.ended())) - 1] as string).length;
    this.isFull ||=
      this.lines.length >= TAPE_LIMITS.tasks - 2 ||
      this.characters > TAPE_LIMITS.characters ||
      timeUs > TAPE_LIMITS.hours * 3600e6;
    const hashes = timeUs - this.hashedAtUs > HASH_EVERY_US[isFrame ? 'frame' : 'other'] && !this.isFull;
    const drawn = this.hashes.takeDrawn(hashes);
    if (hashes) this.hashedAtUs = timeUs;
    this.task = {
      after: timeUs - this.timeUs,
      ...task,
      ...(drawn !== undefined && { drawn, text: this.hashes.text() }),
    };
    if (isFrame) this.task.frame = timeUs - Math.round(1000 * nowMs);
    this.timeUs = timeUs;
    this.isPressed ||= isPress(this.task);
    this.reads.beginTask();
    this.nextRandom();
  }

  private whenParsed(task: Omit<Task, 'after'>, run: () => void): void {
    if (!this.isParsed) return void this.realSetTimeout(() => this.whenParsed(task, run), 4);
    this.begin(task);
    run();
  }

  private startFile(): ReturnType<StartFile> {
    const file = ++this.files;
    if (!this.isPressed || (this.task.file ?? Infinity) <= this.filesOfLoad) this.filesOfLoad = file;
    return (deliver, failed) => deliver && this.whenParsed({ file, ...(failed && { failed }) }, deliver);
  }

  private watchFrames(): void {
    const { window } = this;
    const { requestAnimationFrame: request } = window;
    let waiting = new Map<number, FrameRequestCallback>();
    let running = new Map<number, FrameRequestCallback>();
    let [lastId, stamp] = [0, 0];
    // Each callback gets a call of its own, so that promises react between two of them.
    const ask = (id: number) =>
      request.call(window, (realStamp) => {
        if (waiting.has(id) && !this.isParsed) return void ask(id);
        if (waiting.has(id)) {
          [running, waiting] = [waiting, new Map()];
          this.begin({ frame: 0 }, realStamp);
          stamp = (this.timeUs - ((this.task.frame as number) + ditherUs(this.timeUs))) / 1000;
        }
        running.get(id)?.(stamp);
      });
    const requestAnimationFrame = (callback: FrameRequestCallback) => {
      if (typeof callback !== 'function') return request.call(window, callback);
      waiting.set(++lastId, callback);
      ask(lastId);
      return lastId;
    };
    const cancelAnimationFrame = (id: number) => void (waiting.delete(id) || running.delete(id));
    Object.assign(window, { requestAnimationFrame, cancelAnimationFrame });
    if ('webkitRequestAnimationFrame' in window)
      Object.assign(window, {
        webkitRequestAnimationFrame: requestAnimationFrame,
        webkitCancelAnimationFrame: cancelAnimationFrame,
      });
  }

  private readonly onSent = (event: Event): void => {
    if (!event.isTrusted) return;
    const sender = event.currentTarget as EventTarget;
    const task = packEvent(event, sender, this.names);
    const isEarly = !this.isParsed;
    if (isEarly) event.stopImmediatePropagation();
    this.whenParsed(
      task,
      () => isEarly && sender.dispatchEvent(new (event.constructor as typeof Event)(event.type, event)),
    );
  };

  /** Whether a replay gets this event by itself, as an effect of a click. */
  private followsClick({ type, submitter }: SubmitEvent, target: HTMLInputElement): boolean {
    const { clicked } = this;
    if (type !== 'focus' && type !== 'blur') this.clicked = type === 'click' ? target : undefined;
    if (type === 'submit') return Boolean(submitter);
    if (type === 'click') return clicked !== target && clicked?.closest?.('label')?.control === target;
    return /^(input|change)$/.test(type) && /^(checkbox|radio)$/.test(target.type);
  }

  private watchEvents(): void {
    const { window } = this;
    const onEvent = (event: Event) => {
      const { type, isTrusted } = event;
      if (!isTrusted) return;
      if (!this.isParsed) return event.stopImmediatePropagation();
      const path = event.composedPath();
      const target = path[0] as HTMLInputElement;
      const isHeard =
        ALWAYS.test(type) || this.names.heard.has(type) || path.some((one) => Reflect.get(one, `on${type}`));
      if (isSecret(target) && /^key|^beforeinput/.test(type) && (event as KeyboardEvent).key !== 'Enter')
        return;
      if (this.followsClick(event as SubmitEvent, target) || !isHeard) return;
      if (/^(focus|blur|submit|change|input)$/.test(type) && isCausedByScript()) return;
      this.begin(packEvent(event, target, this.names));
    };
    for (const type of EVENT_CLASSES.keys())
      window.addEventListener(type, onEvent, { capture: true, passive: true });
    window.addEventListener('DOMContentLoaded', () => Object.assign(this, { isParsed: true }), true);
    window.addEventListener(
      'load',
      ({ isTrusted }) => isTrusted && this.begin({ event: 'load', on: 'window' }),
    );
  }

  /** The file so far. With `from`, it leaves out that many tasks, for a reader who has those already. */
  text({ level, seed, module = this.start.module }: RecordingOptions = {}, from = 0): string {
    const { start, isFull } = this;
    const tape = {
      ...start.tape,
      filesOfLoad: this.filesOfLoad,
      isSetUp: (level ?? seed) !== undefined,
      sources: this.reads.sources,
    };
    const open = isFull ? [] : [this.ended(), { after: 0, text: this.hashes.text() }].map(formatData);
    const header = formatHeader({
      ...start,
      kind: 'page-recording',
      simulation: '',
      module,
      level: level ?? 'default',
      seed: seed ?? 0,
      tape: tape as never,
    });
    const tasks = [...this.lines.slice(from), ...open].join(',\n');
    return `${header}${isFull ? '  "cutOff": true,\n' : ''}  "tasks": [\n${tasks}\n]\n}\n`;
  }
}
