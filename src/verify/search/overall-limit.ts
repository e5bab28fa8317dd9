import type { Context } from '../context.ts';

/** Bounds a whole search, with the time that it spends on faults. It applies only to one that has failed anyway. */
export class OverallLimit {
  /** Whether it has taken time from the search. */
  hasCut = false;
  private readonly ms: number;
  private readonly leftMs: () => number;

  constructor(context: Pick<Context, 'nowMs'>, ms: number, applies: () => boolean) {
    const endMs = context.nowMs() + ms;
    this.ms = ms;
    this.leftMs = () => (applies() ? endMs - context.nowMs() : Infinity);
  }

  /** As much of this time as is left. */
  grant(wantedMs: number): number {
    const leftMs = this.leftMs();
    this.hasCut ||= leftMs < wantedMs;
    return Math.min(wantedMs, leftMs);
  }

  /** Ask only when there is work that would be left out. */
  isOver(): boolean {
    return this.grant(0) < 0;
  }

  get warning(): string | undefined {
    return this.hasCut
      ? `the search reached its default limit of ${this.ms / 1000} s, so more faults may remain; with --time or --explore, the time spent on faults has no limit`
      : undefined;
  }
}
