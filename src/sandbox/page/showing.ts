import type { Showing as Settings } from '../../protocol/page.ts';

/** After a pause, the run does not hurry to make up for more than this. */
const MOST_BEHIND_MS = 100;

/** Plays at the speed of real time, for a person to watch. */
export class Showing {
  private readonly settings: Settings;
  private dueMs = performance.now();

  constructor(settings: Settings) {
    this.settings = settings;
  }

  async beforeFrame(frame: number, elapsedMs: number): Promise<void> {
    const { title, pauseAt } = this.settings;
    document.title = `${title}, frame ${frame}`;
    this.dueMs = Math.max(this.dueMs + elapsedMs, performance.now() - MOST_BEHIND_MS);
    await new Promise((resolve) => setTimeout(resolve, this.dueMs - performance.now()));
    if (frame !== pauseAt) return;
    // The game is about to make the frame that you asked for. Set breakpoints in its code, and then resume.
    // biome-ignore lint/suspicious/noDebugger: stopping here is the feature.
    debugger;
  }
}
