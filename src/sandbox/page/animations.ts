import type { GameWindow } from './page-window.ts';
import type { Scheduler } from './scheduler.ts';

/** Takes CSS transitions and animations to their end at once, since they go by the real clock. Endless ones stop at their start. */
export function finishAnimations(window: GameWindow, scheduler?: Scheduler): void {
  for (const animation of window.document.getAnimations()) {
    if (animation.playState !== 'running') continue;
    const effect = animation.effect as KeyframeEffect | null;
    const endMs = Number(effect?.getComputedTiming().endTime);
    if (!Number.isFinite(endMs)) {
      animation.pause();
      animation.currentTime = 0;
      continue;
    }
    animation.finish();
    const { transitionProperty: propertyName, animationName } = animation as CSSTransition & CSSAnimation;
    const init = { bubbles: true, elapsedTime: endMs / 1000 };
    const event = propertyName
      ? new window.TransitionEvent('transitionend', { ...init, propertyName })
      : animationName && new window.AnimationEvent('animationend', { ...init, animationName });
    // The page hears of the end when it would have come.
    if (event) scheduler?.after(endMs, () => effect?.target?.dispatchEvent(event));
  }
}
