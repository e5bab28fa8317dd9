import type { Task } from '../../../contract/tape.ts';
import { type Method, wrapClass } from '../../patching.ts';
import type { GameWindow } from '../page-window.ts';
import { packRect } from './taped-sources.ts';
import type { TargetNames } from './target-names.ts';

type Due = Pick<Task, 'timer' | 'observer' | 'with'>;

interface Pending {
  run(given: Task['with']): void;
  stop?(): void;
  /** Only for one that repeats. */
  restart?(): void;
}

type Entry = Partial<IntersectionObserverEntry & ResizeObserverEntry>;

/** Numbers a page's timers and observers, so that a task can name one. */
export class Callbacks {
  private readonly window: GameWindow;
  private readonly pending = new Map<number, Pending>();
  private readonly onDue: (due: Due, run: () => void) => void;
  private count = 0;

  /** `onDue` hears when the browser would call one. */
  constructor(window: GameWindow, names: TargetNames, onDue: Callbacks['onDue']) {
    this.window = window;
    this.onDue = onDue;
    const { setTimeout, setInterval, clearTimeout, requestIdleCallback, cancelIdleCallback } = window;
    const clear = (id: unknown) => {
      this.pending.get(Number(id))?.stop?.();
      this.pending.delete(Number(id));
    };
    Object.assign(window, {
      setTimeout: this.timer(setTimeout, clearTimeout, false),
      setInterval: this.timer(setInterval, clearTimeout, true),
      ...{ clearTimeout: clear, clearInterval: clear },
      ...(typeof requestIdleCallback === 'function' && {
        requestIdleCallback: this.idle(requestIdleCallback, cancelIdleCallback),
        cancelIdleCallback: clear,
      }),
    });
    for (const name of ['ResizeObserver', 'IntersectionObserver']) this.watchObservers(name, names);
  }

  private tell(timer: number, given?: Task['with']): void {
    this.onDue({ timer, ...(given && { with: given }) }, () => this.run(timer, given));
  }

  private timer(
    set: (callback: () => void, delay?: number) => unknown,
    clear: (id: number) => void,
    repeats: boolean,
  ) {
    const { window } = this;
    return (callback: unknown, delay?: number, ...args: unknown[]) => {
      const number = ++this.count;
      const start = () => set.call(window, () => this.tell(number), delay) as number;
      let id = start();
      const stop = () => clear.call(window, id);
      const restart = () => {
        stop();
        id = start();
      };
      const run = () =>
        typeof callback === 'function' ? callback.apply(window, args) : window.eval(String(callback));
      this.pending.set(number, { run, stop, ...(repeats && { restart }) });
      return number;
    };
  }

  private idle(request: typeof requestIdleCallback, cancel: (id: number) => void) {
    const { window } = this;
    return (callback: IdleRequestCallback, options?: IdleRequestOptions) => {
      const number = ++this.count;
      const onIdle = (deadline: IdleDeadline) =>
        this.tell(number, { leftMs: deadline.timeRemaining(), didTimeout: deadline.didTimeout });
      const id = request.call(window, onIdle, options);
      const run: Pending['run'] = ({ leftMs, didTimeout } = {}) => {
        const endMs = window.performance.now() + Number(leftMs);
        callback({
          didTimeout: didTimeout === true,
          timeRemaining: () => Math.max(0, endMs - window.performance.now()),
        });
      };
      this.pending.set(number, { run, stop: () => cancel.call(window, id) });
      return number;
    };
  }

  private watchObservers(name: string, names: TargetNames): void {
    const pack = ({
      target,
      contentRect,
      boundingClientRect,
      intersectionRatio = 0,
      isIntersecting = false,
    }: Entry) => ({
      ...{ on: names.of(target as Element), intersectionRatio, isIntersecting },
      rect: packRect((contentRect ?? boundingClientRect) as DOMRect),
    });
    const unpack = ({ on, rect, ...rest }: ReturnType<typeof pack>) => {
      const box = new DOMRect(...rect);
      const size = [{ inlineSize: box.width, blockSize: box.height }];
      return {
        ...rest,
        target: names.find(on),
        ...{ contentRect: box, boundingClientRect: box, intersectionRect: box },
        ...{ contentBoxSize: size, borderBoxSize: size, devicePixelContentBoxSize: size },
      };
    };
    wrapClass<Method>(this.window, name, {
      construct: (Real, [callback, ...rest], target) => {
        const observer = ++this.count;
        const onEntries = (entries: Entry[]) =>
          this.onDue({ observer, with: { entries: entries.map(pack) } }, () =>
            callback.call(made, entries, made),
          );
        const made: object = Reflect.construct(Real, [onEntries, ...rest], target);
        const run: Pending['run'] = (given) =>
          callback.call(made, Array.from(Object(given).entries ?? [], unpack), made);
        this.pending.set(observer, { run, restart() {} });
        return made;
      },
    });
  }

  has(number: number): boolean {
    return this.pending.has(number);
  }

  private run(number: number, given: Task['with']): void {
    const pending = this.pending.get(number);
    if (!pending?.restart) this.pending.delete(number);
    pending?.run(given);
  }

  /** Calls one now, in the place of the browser's next call. */
  force(number: number, given: Task['with']): void {
    const { restart, stop } = this.pending.get(number) ?? {};
    (restart ?? stop)?.();
    this.run(number, given);
  }
}
