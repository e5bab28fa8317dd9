import { isCount, refuseSave } from './arguments.ts';
import type { Subsystem } from './subsystem.ts';

interface TimeState {
  readonly steps: number;
  readonly seconds: number;
}

/** The simulation's own time, for game code to read in place of a clock. */
export class TimeSubsystem implements Subsystem {
  readonly name = 'time';
  steps = 0;
  seconds = 0;

  step(dt: number): void {
    this.steps++;
    // A product rounds once, where a running sum would drift.
    this.seconds = this.steps * dt;
  }

  save(): TimeState {
    return { steps: this.steps, seconds: this.seconds };
  }

  restore(saved: TimeState): void {
    if (!isCount(saved?.steps) || !Number.isFinite(saved.seconds)) refuseSave('TimeSubsystem');
    this.steps = saved.steps;
    this.seconds = saved.seconds;
  }
}
