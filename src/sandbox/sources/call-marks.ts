import { MARK_GLOBAL } from '../../protocol/counters.ts';
import type { StackFrame } from '../../protocol/experiment.ts';
import type { Realm } from '../patching.ts';
import { gameStack } from '../probes/stack.ts';

/** A marked call is at most this far from its source. */
export const MARKED_FRAMES = 4;

/**
 * The bundle marks each call of randomness or a clock in the user's code, or of the helper that makes it, just before it is made. A mark says where the
 * call is without a stack, which would cost ten microseconds.
 */
export class CallMarks {
  /** The latest mark's line. If the game has put a function of its own in a source's place, a later call finds it left over. */
  line = 0;
  private number = 0;
  private count = 0;

  /** Call before the game is imported. */
  install(realm: Realm): void {
    const lines: number[] = [];
    const none: never[] = [];
    const mark = (number: number) => {
      lines[number] ??= gameStack(1)[0]?.line ?? 0;
      this.number = number;
      this.line = lines[number];
      this.count++;
      return none;
    };
    Object.defineProperty(realm, MARK_GLOBAL, { value: mark });
  }

  /** Whether the latest mark is that of the call with this stack. */
  isIn(stack: readonly StackFrame[]): boolean {
    return stack.slice(0, MARKED_FRAMES).some(({ line }) => line === this.line);
  }

  /** Gives a function that gives each mark's number once, and 0 for a call that has none. */
  reader(): () => number {
    let seen = 0;
    return () => {
      const isNew = seen !== this.count;
      seen = this.count;
      return isNew ? this.number : 0;
    };
  }
}
