import type { Hook, Trace } from '../../protocol/trace.ts';
import type { Effort } from '../results/report.ts';

type Part = keyof Effort['ms'];

/** The game's hooks that are not listed count as `step`. */
const PARTS: Partial<Record<Hook, Part>> = {
  ...{ import: 'load', create: 'create', dispose: 'create', observe: 'compare', invariants: 'compare' },
  ...{ moves: 'choose', input: 'choose', done: 'choose', goals: 'choose', progress: 'choose' },
  ...{ save: 'save', load: 'save', loadInto: 'save', canSave: 'save', view: 'view', properties: 'compare' },
} as const;

/** Adds up where a check's time goes. */
export class EffortTally {
  private readonly ms: Effort['ms'] = {
    ...{ load: 0, create: 0, step: 0, choose: 0, compare: 0 },
    ...{ save: 0, view: 0, explore: 0, explain: 0 },
  };
  private readonly frames = { played: 0, compared: 0, digested: 0 };
  private isExplaining = false;

  add(part: Part, ms: number, frames = 0): void {
    this.ms[part] += ms;
    this.frames.played += frames;
  }

  noteRun({ ms = {}, steps = 0 }: Trace): void {
    this.frames.played += steps;
    if (this.isExplaining) return;
    for (const hook in ms) this.ms[PARTS[hook as Hook] ?? 'step'] += ms[hook as Hook] as number;
  }

  /** A case has been compared up to this frame, in `digested` of its frames. */
  noteCompared(frames: number, digested: number): void {
    this.frames.compared += frames;
    this.frames.digested += digested;
  }

  /** All of this work's time counts as `explain`, and none as that of the hooks which it calls. */
  async explaining<Result>(nowMs: () => number, work: () => Promise<Result>): Promise<Result> {
    const startedMs = nowMs();
    this.isExplaining = true;
    try {
      return await work();
    } finally {
      this.isExplaining = false;
      this.ms.explain += nowMs() - startedMs;
    }
  }

  summarize(): Effort {
    const { played, compared, digested } = this.frames;
    const rounded = Object.entries(this.ms).map(([part, ms]) => [part, Math.round(ms)]);
    return {
      comparedFrames: compared,
      playedFrames: played,
      stride: Math.round((10 * compared) / digested) / 10 || 1,
      ms: Object.fromEntries(rounded),
    };
  }
}
