import type { ExplorerSetup } from '../../protocol/exploration.ts';
import type { Runner } from '../../protocol/runner.ts';
import type { Script } from '../../protocol/script.ts';
import { isLost, type Trace } from '../../protocol/trace.ts';
import { hashText } from '../../state/strict/labels.ts';
import type { Context } from '../context.ts';
import type { Reach } from '../results/reach.ts';
import { EffortTally } from '../search/effort.ts';
import type { CodeMap } from './code-map.ts';
import { type CodeReach, countLines, gatherHistory, hasRun, listNeverRan } from './code-reach.ts';

const NO_CODE: CodeMap = { blocks: [], statements: [], sources: [] };

/** Sees every run that is made through its `context`, and knows what they have reached. */
export class ReachTracker implements CodeReach {
  readonly context: Context;
  readonly code: CodeMap;
  readonly firstMs: Float64Array;
  readonly effort = new EffortTally();
  private readonly startedMs: number;
  /** Generated levels can be long, and there is no end to them, so they are remembered by a hash. */
  private readonly playedLevels = new Set<number>();
  /** Undefined if levels are generated. */
  private listedLevels: readonly string[] | undefined;
  private longestFrames = 0;
  private incomplete = false;

  constructor(context: Context) {
    const { runners, sampler } = context;
    this.code = context.code ?? NO_CODE;
    this.firstMs = new Float64Array(this.code.blocks.length).fill(Infinity);
    this.startedMs = context.nowMs();
    this.listedLevels = context.info.levels;
    this.context = {
      ...context,
      runners: {
        open: (place, probes, holding) => this.watch(runners.open(place, probes, holding)),
        // What an explorer runs is not compared, so it counts only once its case has been checked.
        openExplorer: (holding) => runners.openExplorer(holding),
        probedCode: (holding, place) => runners.probedCode(holding, place),
        engineLabel: (engine) => runners.engineLabel(engine),
      },
      samplingRunner: this.watch(context.samplingRunner),
      sampler: {
        ...sampler,
        sample: async (seed) => {
          const samples = await sampler.sample(seed);
          if (samples.listsLevels) this.listedLevels = samples.levels;
          this.noteBlocks(samples.newBlocks);
          return samples;
        },
      },
    };
  }

  private watch(runner: Runner): Runner {
    return {
      play: async (script) => this.noteRun(script, await runner.play(script)),
      playAll: async (scripts) =>
        (await runner.playAll(scripts)).map(
          (trace, index) => trace && this.noteRun(scripts[index] as Script, trace),
        ),
      close: () => runner.close(),
    };
  }

  /** A lost run has the blocks of every case that its process played, so those go no further than the reach. */
  private noteRun(script: Script, trace: Trace): Trace {
    this.noteBlocks(trace.newBlocks);
    this.effort.noteRun(trace);
    this.incomplete ||= isLost(trace);
    const { ending, digests, firstFrame } = trace;
    // A run that crashed has played the frames before the one that it was making, also if its digests are lost.
    const beforeCrash = isLost(trace) && 'frame' in ending ? ending.frame - 1 : -1;
    const lastFrame = Math.max(digests.length / 2 - 1, beforeCrash);
    if (lastFrame >= 0) this.playedLevels.add(hashText(script.case.level));
    this.longestFrames = Math.max(this.longestFrames, lastFrame - firstFrame);
    return isLost(trace) ? { ...trace, newBlocks: [] } : trace;
  }

  private noteBlocks(blocks: readonly number[] = []): void {
    for (const block of blocks) if (!hasRun(this, block)) this.firstMs[block] = this.elapsedMs;
  }

  private get elapsedMs(): number {
    return this.context.nowMs() - this.startedMs;
  }

  /** The ids of the blocks that have run so far. */
  blocksRun(): number[] {
    return Array.from(this.firstMs.keys()).filter((block) => hasRun(this, block));
  }

  /** Unused code is left out here, since no play can reach it, and so is an `else` with no code. */
  private isUnreached(block: number): boolean {
    const { unused, unwritten } = this.code.blocks[block] ?? {};
    return !hasRun(this, block) && !unused && !unwritten;
  }

  /** For the explorer: the blocks that play may yet reach, those of them that hold a source, and each `else` with no code. */
  wanted(): Pick<ExplorerSetup, 'wantedBlocks' | 'sourceBlocks' | 'emptyBlocks'> {
    const { blocks, sources } = this.code;
    return {
      wantedBlocks: Array.from(blocks.keys()).filter((block) => this.isUnreached(block)),
      sourceBlocks: sources.map(({ block }) => block).filter((block) => this.isUnreached(block)),
      emptyBlocks: blocks.flatMap(({ unwritten }, block) => (unwritten ? block : [])),
    };
  }

  private countLevels(): Reach['levels'] {
    if (!this.listedLevels) return { played: this.playedLevels.size };
    const listed = [...new Set(this.listedLevels)];
    return {
      played: listed.filter((level) => this.playedLevels.has(hashText(level))).length,
      of: listed.length,
    };
  }

  /** What the search itself knows overrides what was seen here. With `readLines`, it also has the history that the HTML report shows. */
  summarize(
    known: Pick<Reach, 'exploredCases' | 'goals'> & Partial<Reach>,
    readLines?: (file: string) => string[],
  ): Reach {
    return {
      longestFrames: this.longestFrames,
      levels: this.countLevels(),
      lines: countLines(this),
      neverRan: listNeverRan(this),
      ...known,
      ...(this.incomplete && { incomplete: true }),
      ...(readLines && { history: gatherHistory(this, this.elapsedMs, readLines) }),
    };
  }
}
