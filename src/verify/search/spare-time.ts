import type { Random } from '../../protocol/random.ts';
import type { Planned } from './two-runs.ts';

/** Runs of one variation alone get `firstMs`, and then this share of the time that the other runs have taken. */
const SPARE = { firstMs: 1500, share: 0.1 };
/** A day or a draw that the code asks for is likelier to show a fault than anything else that is left. */
const WEIGHTS = { named: 8, days: 6 };
/** Saves get this share of a run's time. */
const SAVES = { share: 0.15, first: 2 };

const groupOf = ({ check, plan }: Planned) => plan.sweep ?? (plan.frames === undefined ? check : 'short');

/** What a slow game can afford besides three plays of each case. The plans that those leave out take turns at it. */
export class SpareTime {
  private leftMs = SPARE.firstMs;
  private readonly spentMs = new Map<string, number>();
  private readonly saves = { count: 0, ms: 0 };

  earn(playedMs: number): void {
    this.leftMs += SPARE.share * playedMs;
  }

  get isLeft(): boolean {
    return this.leftMs > 0;
  }

  /** One of the sort that has had the least of its time. */
  choose(plans: readonly Planned[], random: Random): Planned | undefined {
    const had = (planned: Planned) =>
      (1 + (this.spentMs.get(groupOf(planned)) ?? 0)) /
      (planned.plan.sweep ? WEIGHTS[planned.plan.sweep] : 1);
    const least = Math.min(...plans.map(had));
    return random.pick(plans.filter((planned) => had(planned) === least));
  }

  spend(planned: Planned | undefined, ms: number): void {
    this.leftMs -= ms;
    if (planned) this.spentMs.set(groupOf(planned), ms + (this.spentMs.get(groupOf(planned)) ?? 0));
  }

  noteSaves(count: number, ms: number): void {
    this.saves.count += count;
    this.saves.ms += ms;
  }

  /** For a case that takes this long to play. */
  savesIn(playMs: number): number {
    const { count, ms } = this.saves;
    return count === 0 ? SAVES.first : Math.max(1, Math.round((SAVES.share * playMs * count) / ms));
  }
}
