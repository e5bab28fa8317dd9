import type { Connection } from '../process/connection.ts';
import type { Channel } from '../runners/remote-runner.ts';

/** A tab's memory grows with each world, so it is not used again after this long. */
const RETIRE_AFTER_MS = 60_000;
const MOST_IDLE = 8;

interface Tab {
  readonly key: string;
  readonly connection: Connection;
  readonly openedMs: number;
}

/**
 * Keeps tabs for the next runner. Each world is a fresh load and each runner gets a new sandbox, so a used tab is as good
 * as a new one, and far quicker: its files are cached, and its code compiled.
 */
export class TabPool {
  private readonly idle: Tab[] = [];
  private isClosed = false;

  /** An idle tab with this key, or else a new one. Closing it gives it back, unless it has failed or is still at work. */
  take(key: string, open: () => Connection): Channel {
    const { idle } = this;
    const at = idle.findLastIndex((tab) => tab.key === key && tab.connection.isIdle);
    const tab =
      at < 0 ? { key, connection: open(), openedMs: performance.now() } : (idle.splice(at, 1)[0] as Tab);
    const { connection } = tab;
    let givenBack: Error | undefined;
    return {
      ask: (request) => (givenBack ? Promise.reject(givenBack) : connection.ask(request)),
      close: async (reason) => {
        if (givenBack) return;
        givenBack = reason ?? new Error('the tab was closed');
        const isKept =
          !this.isClosed && connection.isIdle && performance.now() - tab.openedMs < RETIRE_AFTER_MS;
        if (!isKept) await connection.close(reason);
        else if (idle.push(tab) > MOST_IDLE) await idle.shift()?.connection.close();
      },
    };
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.drain();
  }

  /** Closes the tabs that are not in use. */
  async drain(): Promise<void> {
    await Promise.all(this.idle.splice(0).map(({ connection }) => connection.close()));
  }
}
