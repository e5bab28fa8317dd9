import type { Showing } from '../../protocol/page.ts';
import type { PlayMode } from '../../protocol/play-modes.ts';

/** After a pause, the run does not hurry to make up for more than this. */
const MOST_BEHIND_MS = 100;

/** Plays at the speed of real time, for a person to watch. */
export class ShownPlay {
  private readonly title: string;
  private pauseAt: number | undefined;
  /** The loads up to and including the one to watch. A paced run is first played straight, to count its steps. */
  private loadsLeft: number;
  private dueMs = performance.now();

  constructor({ title, pauseAt }: Showing, mode: PlayMode) {
    this.title = title;
    this.pauseAt = pauseAt;
    this.loadsLeft = mode.kind === 'paced' || mode.kind === 'jittered' ? 2 : 1;
  }

  beforeLoad(): void {
    this.loadsLeft--;
    this.pauseIfDue(0);
  }

  /** Call it before any of the game's code runs for a frame. It stops once. */
  pauseIfDue(frame: number): void {
    if (this.loadsLeft > 0) return;
    document.title = `${this.title}, frame ${frame}`;
    if (this.pauseAt === undefined || frame < this.pauseAt) return;
    this.pauseAt = undefined;
    // The game is about to make the frame that you asked for. Set breakpoints in its code, and then resume.
    // biome-ignore lint/suspicious/noDebugger: stopping here is the feature.
    debugger;
  }

  /** Waits until this much more of the page's time is due. */
  async keepPace(elapsedMs: number): Promise<void> {
    if (this.loadsLeft > 0) return;
    this.dueMs = Math.max(this.dueMs + elapsedMs, performance.now() - MOST_BEHIND_MS);
    await new Promise((resolve) => setTimeout(resolve, this.dueMs - performance.now()));
  }
}
