import { watchCalls } from '../patching.ts';
import { define, forEachRoot, type GameWindow, wrapAccessor } from './page-window.ts';
import type { Scheduler } from './scheduler.ts';

export const ANIMATION_EVENTS = [
  ...['run', 'start', 'end', 'cancel'].map((stage) => `transition${stage}`),
  ...['start', 'iteration', 'end', 'cancel'].map((stage) => `animation${stage}`),
];

type Stage = 'run' | 'start' | 'iteration' | 'end' | 'cancel';

interface Progress {
  /** The page's time when the animation was last moved on. */
  atMs: number;
  isPaused: boolean;
  /** The last that the page was told of. `null` until the delay is over, and `undefined` before the first frame. */
  iteration?: number | null;
}

/** Plays animations by the page's time: each is really paused, and is moved on before every animation frame. */
export class Animations {
  private readonly window: GameWindow;
  private readonly scheduler: Scheduler;
  private readonly playing = new Map<Animation, Progress>();
  /** One for the document, and one for each shadow tree. */
  private readonly finders: (() => Animation[])[] = [];
  /** Stopped, and not yet playing. The order of `playing` must not depend on when the browser paints. */
  private readonly stopped = new WeakSet<Animation>();
  private readonly heard = new Set<string>();
  /** The browser's own members of `Animation`. */
  private readonly real: PropertyDescriptorMap;

  constructor(window: GameWindow, scheduler: Scheduler) {
    this.window = window;
    this.scheduler = scheduler;
    this.real = Object.getOwnPropertyDescriptors(window.Animation.prototype);
    forEachRoot(window, (root) => {
      const find = root.getAnimations.bind(root);
      this.finders.push(() => (root.isConnected ? find() : []));
    });
    // The browser paints while something is in flight, and a short one could be over by the next frame.
    const onBegun = ({ isTrusted }: Event) => {
      for (const animation of isTrusted ? this.findAll() : []) this.stop(animation, 0);
    };
    for (const type of ['animationstart', 'transitionrun']) window.addEventListener(type, onBegun, true);
    window.addEventListener('DOMContentLoaded', () => this.takeFromStyles(), true);
    this.watchScripts();
    this.replaceViewTransitions();
  }

  private stateOf(animation: Animation): AnimationPlayState {
    return this.real.playState?.get?.call(animation);
  }

  private setTime(animation: Animation, timeMs: unknown): void {
    this.real.currentTime?.set?.call(animation, timeMs);
  }

  /** Stops the browser from playing it, if it does. */
  private stop(animation: Animation, timeMs: CSSNumberish | null): void {
    if (this.stateOf(animation) !== 'running' || animation.timeline !== this.window.document.timeline) return;
    this.real.pause?.value.call(animation);
    this.setTime(animation, timeMs);
    this.stopped.add(animation);
  }

  /** Plays it by the page's time from now on. One of CSS is taken from its start, since the browser may have begun. */
  private take(animation: Animation, timeMs = animation.currentTime): void {
    const { playing, scheduler } = this;
    this.stop(animation, timeMs);
    if (this.stopped.delete(animation))
      playing.set(animation, { ...playing.get(animation), atMs: scheduler.nowMs, isPaused: false });
  }

  private watchScripts(): void {
    const { window, playing } = this;
    const { prototype } = window.Animation;
    watchCalls(window.Element.prototype, 'animate', (_, made: Animation) => this.take(made));
    for (const key of ['play', 'reverse']) watchCalls(prototype, key, (self) => this.take(self));
    watchCalls(prototype, 'pause', (self) =>
      playing.set(self, { atMs: 0, ...playing.get(self), isPaused: true }),
    );
    for (const key of ['currentTime', 'playbackRate']) {
      wrapAccessor(prototype, key, {
        set: (self, _, real) => {
          real();
          this.take(self);
        },
      });
    }
    // Its value is a time of the real clock.
    wrapAccessor(prototype, 'startTime', {
      set: (self, value) => (value === null ? self.pause() : self.play()),
    });
    wrapAccessor(prototype, 'playState', {
      get: (self, real) =>
        real() === 'paused' && playing.get(self)?.isPaused === false ? 'running' : real(),
    });
  }

  /** The browser would wait until it has painted. */
  private replaceViewTransitions(): void {
    const { window, scheduler } = this;
    define(window.Document.prototype, {
      startViewTransition(given?: (() => unknown) | { update?(): unknown }) {
        const update = typeof given === 'function' ? given : given?.update;
        const done = new window.Promise<void>((resolve) => scheduler.after(0, resolve))
          .then(() => update?.())
          .then(() => {});
        return {
          ready: done,
          updateCallbackDone: done,
          finished: done,
          types: new Set(),
          skipTransition() {},
        };
      },
    });
  }

  private findAll(): Animation[] {
    return this.finders.flatMap((find) => find());
  }

  /**
   * Call after each frame, and wherever the browser may paint or may have painted. It works out the styles, as painting
   * would, and whether a transition starts depends on that.
   */
  takeFromStyles(): void {
    for (const animation of this.findAll()) this.take(animation, 0);
  }

  /** Says that the page listens for this type of event. */
  onListen(type: string): void {
    this.heard.add(type);
  }

  private tell(animation: Animation, stage: Stage): void {
    const { window, heard } = this;
    const { transitionProperty: propertyName, animationName } = animation as CSSTransition & CSSAnimation;
    const effect = animation.effect as KeyframeEffect | null;
    const kind = propertyName ? 'Transition' : animationName && 'Animation';
    const type = `${kind}${stage}`.toLowerCase();
    if (kind && ANIMATION_EVENTS.includes(type)) {
      const { activeDuration, delay = 0 } = effect?.getComputedTiming() ?? {};
      const elapsedMs = stage === 'end' ? Number(activeDuration) : Number(animation.currentTime) - delay;
      const prefixed = `webkit${kind}${stage.replace(/^./, (first) => first.toUpperCase())}`;
      effect?.target?.dispatchEvent(
        new window[`${kind}Event`](heard.has(prefixed) && !heard.has(type) ? prefixed : type, {
          ...{ bubbles: true, propertyName, animationName, pseudoElement: effect.pseudoElement ?? '' },
          elapsedTime: Math.max(0, elapsedMs) / 1000,
        }),
      );
    }
    if (stage === 'end' || stage === 'cancel')
      animation.dispatchEvent(new window.AnimationPlaybackEvent(stage === 'end' ? 'finish' : stage));
  }

  /** The browser no longer heeds this for an animation that a script has paused. */
  private isPausedByStyle(animation: Animation): boolean {
    const { target, pseudoElement } = animation.effect as KeyframeEffect;
    if (!target || !('animationName' in animation)) return false;
    return !this.window.getComputedStyle(target, pseudoElement).animationPlayState.includes('running');
  }

  private moveOn(animation: Animation, progress: Progress): void {
    const { playbackRate, currentTime, effect } = animation;
    const timeMs = Number(currentTime) + (this.scheduler.nowMs - progress.atMs) * playbackRate;
    progress.atMs = this.scheduler.nowMs;
    if (progress.isPaused || this.stateOf(animation) !== 'paused' || !effect) return;
    if (this.isPausedByStyle(animation)) return;
    const endMs = Number(effect.getComputedTiming().endTime);
    if (playbackRate > 0 ? timeMs >= endMs : playbackRate < 0 && timeMs <= 0) animation.finish();
    else this.setTime(animation, timeMs);
  }

  /** What has happened to it since the page was last told. */
  private takeStages(animation: Animation, progress: Progress): Stage[] {
    const state = this.stateOf(animation);
    if (state === 'idle' || state === 'finished') this.playing.delete(animation);
    if (state === 'idle') return ['cancel'];
    const { delay = 0, currentIteration } = animation.effect?.getComputedTiming() ?? {};
    const before = progress.iteration;
    progress.iteration = Number(animation.currentTime) < delay ? null : (currentIteration ?? before ?? 0);
    const stages: Stage[] = before === undefined ? ['run'] : [];
    if (progress.iteration !== null && typeof before !== 'number') stages.push('start');
    if (state === 'finished') stages.push('end');
    else if (typeof before === 'number' && progress.iteration !== before) stages.push('iteration');
    return stages;
  }

  /** Call before each animation frame. Says whether it may have run any of the page's code. */
  advance(): boolean {
    if (this.playing.size === 0) return false;
    const all = [...this.playing];
    for (const [animation, progress] of all) this.moveOn(animation, progress);
    const told = all.map(([animation, progress]) => ({
      animation,
      stages: this.takeStages(animation, progress),
    }));
    for (const { animation, stages } of told) for (const stage of stages) this.tell(animation, stage);
    return true;
  }
}
