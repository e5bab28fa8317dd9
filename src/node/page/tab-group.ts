import { availableParallelism } from 'node:os';
import { countFrames } from '../../contract/case.ts';
import type { Runner } from '../../protocol/runner.ts';
import type { Script } from '../../protocol/script.ts';
import { isLost, type Trace } from '../../protocol/trace.ts';

const MOST_TABS = Math.min(2, availableParallelism());
/** A load takes about as long as this many frames, and opening a tab as long as this many. */
const COST_IN_FRAMES = { load: 200, tab: 2000 };

/** Plays the scripts of one batch in several tabs at once. A page's worlds share nothing, so any tab will do for each. */
export class TabGroup implements Runner {
  private readonly open: () => Runner;
  private readonly mostTabs: number;
  private readonly tabs: Runner[];
  /** The frames that have waited for an earlier script of their batch. */
  private waitedFrames = 0;
  private isClosed = false;

  constructor(open: () => Runner, mostTabs = MOST_TABS) {
    this.open = open;
    this.mostTabs = mostTabs;
    this.tabs = [open()];
  }

  play(script: Script): Promise<Trace> {
    return (this.tabs[0] as Runner).play(script);
  }

  /** Another tab is opened once waiting has cost more than that does. */
  private openTabsFor(scripts: readonly Script[]): void {
    const { tabs } = this;
    for (const script of scripts.slice(tabs.length))
      this.waitedFrames += COST_IN_FRAMES.load + countFrames(script.case.inputs);
    if (this.isClosed || tabs.length >= this.mostTabs || this.waitedFrames < COST_IN_FRAMES.tab) return;
    this.waitedFrames = 0;
    tabs.push(this.open());
  }

  async playAll(scripts: readonly Script[]): Promise<(Trace | undefined)[]> {
    this.openTabsFor(scripts);
    const traces: (Trace | undefined)[] = scripts.map(() => undefined);
    let next = 0;
    await Promise.all(
      this.tabs.map(async (tab) => {
        while (next < scripts.length) {
          const at = next++;
          const trace = await tab.play(scripts[at] as Script);
          traces[at] = trace;
          // The other scripts may well hang too, and each would be waited for.
          if (isLost(trace)) next = scripts.length;
        }
      }),
    );
    return traces;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.tabs.map((tab) => tab.close()));
  }
}
