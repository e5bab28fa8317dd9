import { Refusal } from '../../contract/refusal.ts';
import type { ExpectedAndActual, Simulation } from '../../contract/simulation.ts';
import { notePairUse, type PairUse } from '../../protocol/pair-use.ts';
import type { FrameRange, Script } from '../../protocol/script.ts';
import type { Violation } from '../../protocol/trace.ts';
import { isPair, refuseUnseen, saysItHolds, useOfPair } from '../rule-answer.ts';
import { isThenable } from '../thenable.ts';
import { KeptPairs } from './kept-pairs.ts';
import { readsOf } from './rule-reads.ts';

interface Rule {
  readonly name: string;
  readonly ask: (state: unknown) => unknown;
  isBroken: boolean;
  pairs?: KeptPairs;
}

/** Looking for hidden state is slow, so it is done in frames 0, 1, 2, 4, 8 and so on. */
const isInspected = (frame: number) => (frame & (frame - 1)) === 0;

/** Checks one run's invariants, each until it breaks. */
export class Rules {
  readonly violations: Violation[] = [];
  readonly pairUses = new Map<string, PairUse>();
  /** Those that have held so far, and broken ones whose pairs are being kept. */
  asked: Rule[];
  private readonly keep: FrameRange | undefined;

  constructor({ invariants = {} }: Simulation, script: Script) {
    this.asked = Object.entries(invariants)
      .filter(([name]) => script.invariants === true || script.invariants === name)
      .map(([name, ask]) => ({ name, ask, isBroken: false }));
    this.keep = script.keep;
  }

  check(state: unknown, frame: number): void {
    for (const rule of this.asked) {
      const answer = this.answerOf(rule, state);
      if (answer === true) continue;
      const use = useOfPair(answer);
      if (use) notePairUse(this.pairUses, rule.name, use);
      if (isPair(answer)) this.notePair(rule, answer, frame);
      if (!rule.isBroken && !saysItHolds(answer)) this.noteViolation(rule, answer, state, frame);
    }
  }

  private answerOf({ name, ask }: Rule, state: unknown): unknown {
    let answer: unknown = true;
    try {
      answer = ask(state);
    } catch (error) {
      // A rule may well rely on one that has broken.
      if (this.violations.length === 0) throw error;
    }
    if (isThenable(answer))
      throw new Refusal(`the invariant "${name}" returned a promise; it must answer at once`);
    return answer;
  }

  private notePair(rule: Rule, pair: ExpectedAndActual, frame: number): void {
    if (isInspected(frame)) refuseUnseen(rule.name, pair);
    if (!this.keep || frame < this.keep.from || frame > this.keep.to) return;
    rule.pairs ??= new KeptPairs();
    rule.pairs.add(frame, pair, rule.isBroken);
  }

  private noteViolation(rule: Rule, answer: unknown, state: unknown, frame: number): void {
    const pairs = isPair(answer) && (rule.pairs?.kept ?? []);
    const reads = this.keep && readsOf(rule.ask, state);
    this.violations.push({
      frame,
      invariant: rule.name,
      returned: pairs ? '{ expected, actual }' : String(answer),
      ...(reads && { reads }),
      ...(pairs && { pairs }),
    });
    rule.isBroken = true;
    if (!pairs || !rule.pairs) this.asked = this.asked.filter((other) => other !== rule);
  }
}
