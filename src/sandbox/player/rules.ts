import { Refusal } from '../../contract/refusal.ts';
import type { Simulation } from '../../contract/simulation.ts';
import type { Script } from '../../protocol/script.ts';
import type { Violation } from '../../protocol/trace.ts';
import { isThenable } from '../thenable.ts';
import { readsOf } from './rule-reads.ts';

/** Checks one run's invariants, each until it breaks. */
export class Rules {
  readonly violations: Violation[] = [];
  /** Those that have held so far. */
  unbroken: [name: string, holds: (state: unknown) => unknown][];
  private readonly notesReads: boolean;

  constructor({ invariants = {} }: Simulation, script: Script) {
    const isWanted = (name: string) => script.invariants === true || script.invariants === name;
    this.unbroken = Object.entries(invariants).filter(([name]) => isWanted(name));
    this.notesReads = script.keep !== undefined;
  }

  check(state: unknown, frame: number): void {
    for (const rule of this.unbroken) {
      const [invariant, holds] = rule;
      let answer: unknown = true;
      try {
        answer = holds(state);
      } catch (error) {
        // A rule may well rely on one that has broken.
        if (this.violations.length === 0) throw error;
      }
      if (isThenable(answer))
        throw new Refusal(`the invariant "${invariant}" returned a promise; it must answer at once`);
      if (answer) continue;
      const reads = this.notesReads ? readsOf(holds, state) : undefined;
      this.violations.push({ frame, invariant, returned: String(answer), ...(reads && { reads }) });
      this.unbroken = this.unbroken.filter((other) => other !== rule);
    }
  }
}
