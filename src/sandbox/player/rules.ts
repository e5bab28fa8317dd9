import type { Simulation } from '../../contract/simulation.ts';
import type { FrameRange, Script } from '../../protocol/script.ts';
import type { Violation } from '../../protocol/trace.ts';
import {
  askRule,
  describeAnswer,
  HOLDS,
  hasSides,
  isPair,
  type RuleAnswer,
  refuseUnseen,
} from '../rule-answer.ts';
import { KeptPairs } from './kept-pairs.ts';
import { type RuleValues, readsOf, valuesOf } from './rule-reads.ts';

interface Rule {
  readonly name: string;
  readonly ask: (state: unknown) => unknown;
  isBroken: boolean;
  pairs?: KeptPairs;
  /** What it read in the latest frame that is kept, and in which it held. */
  before?: RuleValues | undefined;
}

const asking =
  ({ name, ask }: Rule) =>
  (state: unknown) =>
    askRule(name, ask, state);

/** Looking for hidden state is slow, so it is done in frames 0, 1, 2, 4, 8 and so on. */
const isInspected = (frame: number) => (frame & (frame - 1)) === 0;

/** Checks one run's invariants, each until it breaks. */
export class Rules {
  readonly violations: Violation[] = [];
  /** For each rule that has returned a pair: whether any had a side that was defined. */
  readonly hasCompared = new Map<string, boolean>();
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
      if (answer !== HOLDS) this.notePairs(rule, answer, frame);
      if (!rule.isBroken && !answer.holds) this.noteViolation(rule, answer, state, frame);
      if (!rule.isBroken && this.keeps(frame)) rule.before = valuesOf(asking(rule), state);
    }
  }

  private keeps(frame: number): boolean {
    return this.keep !== undefined && frame >= this.keep.from && frame <= this.keep.to;
  }

  private answerOf({ name, ask }: Rule, state: unknown): RuleAnswer {
    try {
      return askRule(name, ask, state);
    } catch (error) {
      // A rule may well rely on one that has broken.
      if (this.violations.length === 0) throw error;
      return HOLDS;
    }
  }

  private notePairs(rule: Rule, answer: RuleAnswer, frame: number): void {
    const { value, pairs } = answer;
    if (pairs.length > 0 && !this.hasCompared.get(rule.name))
      this.hasCompared.set(rule.name, hasSides(answer));
    if (isInspected(frame)) for (const pair of pairs) refuseUnseen(`the invariant "${rule.name}"`, pair);
    if (!isPair(value) || !this.keeps(frame)) return;
    rule.pairs ??= new KeptPairs();
    rule.pairs.add(frame, value, rule.isBroken);
  }

  private noteViolation(rule: Rule, answer: RuleAnswer, state: unknown, frame: number): void {
    const pairs = isPair(answer.value) && (rule.pairs?.kept ?? []);
    const reads = this.keep && readsOf(asking(rule), state, rule.before);
    this.violations.push({
      frame,
      invariant: rule.name,
      returned: describeAnswer(answer),
      ...(reads && { reads }),
      ...(pairs && { pairs }),
    });
    rule.isBroken = true;
    if (!pairs || !rule.pairs) this.asked = this.asked.filter((other) => other !== rule);
  }
}
