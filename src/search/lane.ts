import type { Case } from '../trace/runs.ts';
import type { CheckName } from '../trace/simulation.ts';
import { CHECKS } from '../verify/checks/all.ts';
import type { Plan } from '../verify/checks/check.ts';
import { isFatal, judge, judgeEnding, judgeInvariants } from '../verify/judge.ts';
import { type Elsewhere, type Lab, Unavailable } from '../verify/lab.ts';
import { NOT_PLAIN, withRig } from '../verify/rig.ts';
import { STRAIGHT } from '../verify/script.ts';
import { isCrash, type Trace } from '../verify/trace.ts';
import type { Play, Second, Trial } from '../verify/trial.ts';
import { type Draw, occasionOf } from './cases.ts';
import { type Past, Station } from './station.ts';
import type { Tally } from './tally.ts';

export interface LaneSettings {
  readonly checks: readonly CheckName[];
  readonly engines: readonly string[];
  readonly seed: number;
}

/** Processes are replaced after this long or this many cases, so that neither a leak nor their past piles up. */
const SHIFT = { ms: 30_000, cases: 20_000 };

interface Turn {
  readonly draw: Draw;
  readonly case: Case;
  readonly ordinal: number;
  readonly first: Trace;
  /** What the first run's process had played before it. */
  readonly before: Past;
}

function trialOf(check: CheckName, turn: Turn): Trial {
  return { check, case: turn.case, before: turn.before(), beforeSecond: [] };
}

// These two stand apart so that their closures hold on to no case and no trace.
function recipe(draw: Draw, plan?: (played: Case) => Second): () => Play {
  return () => {
    const played = draw.case();
    return { case: played, manner: plan?.(played).manner ?? STRAIGHT };
  };
}

function nthPlan(planner: (played: Case) => Plan[], index: number): (played: Case) => Second {
  return (played) => planner(played)[index] as Plan;
}

/** One worker: takes whole cases through every check, one run at a time. */
export class Lane {
  private readonly lab: Lab;
  private readonly settings: LaneSettings;
  private readonly tally: Tally;
  private stations = new Map<string, Station>();
  private played = 0;
  private shiftEnds = Date.now() + SHIFT.ms;

  constructor(lab: Lab, settings: LaneSettings, tally: Tally) {
    this.lab = lab;
    this.settings = settings;
    this.tally = tally;
  }

  private station(place?: Elsewhere): Station {
    const key = place ? JSON.stringify(place) : '';
    let station = this.stations.get(key);
    if (!station) {
      station = new Station(this.lab.open(place));
      this.stations.set(key, station);
    }
    return station;
  }

  private async renew(place: Elsewhere, plays: readonly Play[]): Promise<void> {
    const key = JSON.stringify(place);
    if (this.stations.get(key)?.isUsed) {
      await this.stations.get(key)?.close();
      this.stations.delete(key);
    }
    for (const play of plays) await this.station(place).play(play, () => play);
  }

  private planner(draw: Draw, check: CheckName, ordinal: number): (played: Case) => Plan[] {
    const { engines, seed: searchSeed } = this.settings;
    const rest = { ordinal, played: this.played, searchSeed, engines, outline: this.lab.outline };
    return (played) => CHECKS[check].plan(occasionOf(draw, check, played, rest));
  }

  async run(draw: Draw, ordinal: number): Promise<void> {
    const { tally, settings } = this;
    if (this.played >= SHIFT.cases || (this.played > 0 && Date.now() > this.shiftEnds)) await this.close();
    const open = settings.checks.filter((check) => tally.isOpen(check, ordinal));
    const played = draw.case();
    if (this.played === 0) this.warmUp(open.flatMap((check) => this.planner(draw, check, ordinal)(played)));

    const main = this.station();
    const before = main.past();
    // Never on a round number, so that what comes and goes on a beat of its own is not missed every time.
    const inspectEvery = ordinal < 10 ? 37 : 997 + ordinal;
    const script = { case: played, manner: STRAIGHT, invariants: open.includes('invariants'), inspectEvery };
    const first = await main.play(script, recipe(draw));
    const turn = { draw, case: played, ordinal, first, before };
    tally.noteFirstRun(first);
    const violation = judgeInvariants(first);
    if (violation) tally.add({ trial: trialOf('invariants', turn), fault: violation, ordinal });
    if (isCrash(first.ending)) await this.reportCrash(turn);
    else {
      if (script.invariants) tally.count('invariants');
      for (const check of open) if (tally.isOpen(check, ordinal)) await this.runCheck(check, turn);
    }
    this.played++;
    tally.cases++;
  }

  /** Processes start side by side, while the first run plays. */
  private warmUp(plans: readonly Plan[]): void {
    for (const { manner, place } of plans) if (manner.kind !== 'saving') this.station(place);
  }

  /** A throw is a crash only if a second run throws too. */
  private async reportCrash(turn: Turn): Promise<void> {
    const { first, draw, ordinal } = turn;
    const fault = judgeEnding(first);
    if (fault && !isFatal(fault)) {
      const again = nthPlan(this.planner(draw, 'repeat', ordinal), 0);
      const plan = again(turn.case);
      const outcome = judge(first, await this.playSecond(plan, turn, again));
      if (outcome.verdict === 'diverged') {
        return this.tally.add({
          trial: { ...trialOf('repeat', turn), second: plan },
          fault: outcome,
          ordinal,
        });
      }
    }
    const isNews = !this.tally.crash || ordinal < this.tally.crash.ordinal || (fault && isFatal(fault));
    if (fault && isNews)
      this.tally.add({ trial: trialOf(this.settings.checks[0] as CheckName, turn), fault, ordinal });
  }

  private playSecond({ manner, place }: Second, turn: Turn, again: (played: Case) => Second): Promise<Trace> {
    return this.station(place).play({ case: turn.case, manner }, recipe(turn.draw, again));
  }

  private async runCheck(check: CheckName, turn: Turn): Promise<void> {
    const { tally } = this;
    const { ordinal } = turn;
    const planner = this.planner(turn.draw, check, ordinal);
    let compared = false;
    for (const [index, { renew, ...second }] of planner(turn.case).entries()) {
      if (
        !tally.isOpen(check, ordinal) ||
        tally.blocker(check, second, ordinal) ||
        !tally.isAvailable(second.place)
      )
        continue;
      try {
        if (renew && second.place) await this.renew(second.place, renew);
        const { outcome, trial } = await this.compare(check, second, turn, nthPlan(planner, index));
        if (outcome === NOT_PLAIN) tally.notes.set(check, outcome.reason);
        else if (outcome.verdict === 'inconclusive')
          tally.doubts.set(check, tally.doubts.get(check) ?? outcome.reason);
        else if (outcome.verdict === 'match') compared = true;
        else if (outcome.verdict !== 'crashed' || isFatal(outcome) || !tally.throws.has(check)) {
          tally.add({ trial: trial(), fault: outcome, ordinal });
        }
      } catch (error) {
        if (!(error instanceof Unavailable)) throw error;
        tally.unavailable.set(JSON.stringify(second.place), { check, reason: error.message });
      }
    }
    if (compared) tally.count(check);
  }

  private async compare(check: CheckName, second: Second, turn: Turn, again: (played: Case) => Second) {
    if (second.manner.kind === 'saving') {
      // Both processes are fresh: a counter that starts again only runs into what a young process saved.
      const trial: Trial = { check, case: turn.case, second, before: [], beforeSecond: [] };
      return { outcome: (await withRig(this.lab, (rig) => rig.run(trial))).outcome, trial: () => trial };
    }
    const past = this.station(second.place).past();
    const outcome = judge(turn.first, await this.playSecond(second, turn, again));
    const trial = (): Trial => {
      const own = { ...trialOf(check, turn), second };
      if (second.place) return { ...own, beforeSecond: past() };
      // The runs of other checks came between the two, and are played before them instead.
      return { ...own, before: past().toSpliced(own.before.length, 1) };
    };
    return { outcome, trial };
  }

  async close(): Promise<void> {
    const used = [...this.stations.values()];
    this.stations = new Map();
    this.played = 0;
    this.shiftEnds = Date.now() + SHIFT.ms;
    await Promise.all(used.map((station) => station.close()));
  }
}
