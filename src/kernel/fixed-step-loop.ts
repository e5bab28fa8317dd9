import { expectDuration, refuseSave, show } from './arguments.ts';

/**
 * A step falls due this fraction of a step early. Differences of clock readings are slightly off, which
 * could otherwise give a frame with no step and then one with two. The offset is added once, so it does
 * not accumulate.
 */
const EARLY_FRACTION = 1e-4;

export interface LoopOptions {
  readonly stepSeconds: number;
  readonly maxStepsPerFrame: number;
}

export interface StepsDue {
  /** To run now. */
  readonly steps: number;
  /** Due as well, but past `maxStepsPerFrame`. They are not made up later. */
  readonly droppedSteps: number;
}

export interface LoopState {
  readonly phaseSeconds: number;
  readonly droppedSteps: number;
}

/** Turns the uneven time between display frames into whole steps. */
export class FixedStepLoop {
  readonly stepSeconds: number;
  readonly maxStepsPerFrame: number;
  private phaseSeconds: number;
  private dropped = 0;

  constructor({ stepSeconds, maxStepsPerFrame }: LoopOptions) {
    if (!Number.isFinite(stepSeconds) || stepSeconds <= 0) {
      throw new RangeError(`stepSeconds must be finite and above 0, not ${show(stepSeconds)}.`);
    }
    if (!Number.isSafeInteger(maxStepsPerFrame) || maxStepsPerFrame < 1) {
      throw new RangeError(
        `maxStepsPerFrame must be a whole number, 1 or more, not ${show(maxStepsPerFrame)}.`,
      );
    }
    this.stepSeconds = stepSeconds;
    this.maxStepsPerFrame = maxStepsPerFrame;
    this.phaseSeconds = stepSeconds * EARLY_FRACTION;
  }

  /** Time that has passed but is not yet a whole step. */
  get remainderSeconds(): number {
    return Math.max(0, this.phaseSeconds - this.stepSeconds * EARLY_FRACTION);
  }

  /** The remainder as a fraction of a step, in [0, 1), for interpolation. */
  get alpha(): number {
    return this.remainderSeconds / this.stepSeconds;
  }

  /** All steps dropped so far. */
  get droppedSteps(): number {
    return this.dropped;
  }

  advance(elapsedSeconds: number): StepsDue {
    expectDuration('elapsedSeconds', elapsedSeconds);
    const totalSeconds = this.phaseSeconds + elapsedSeconds;
    // `%` is exact, and takes no longer after a stall of any length.
    this.phaseSeconds = totalSeconds % this.stepSeconds;
    const due = Math.round((totalSeconds - this.phaseSeconds) / this.stepSeconds);
    const steps = Math.min(due, this.maxStepsPerFrame);
    // Infinity would not survive JSON.
    this.dropped = Math.min(this.dropped + (due - steps), Number.MAX_VALUE);
    return { steps, droppedSteps: due - steps };
  }

  save(): LoopState {
    return { phaseSeconds: this.phaseSeconds, droppedSteps: this.dropped };
  }

  restore(saved: LoopState): void {
    const { phaseSeconds, droppedSteps } = saved ?? {};
    const isPhase = Number.isFinite(phaseSeconds) && phaseSeconds >= 0 && phaseSeconds < this.stepSeconds;
    if (!isPhase || !Number.isInteger(droppedSteps) || droppedSteps < 0)
      refuseSave(`FixedStepLoop with a step of ${this.stepSeconds} s`);
    this.phaseSeconds = phaseSeconds;
    this.dropped = droppedSteps;
  }
}
