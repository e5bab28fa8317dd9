import type { Loaded, Request } from '../../protocol/messages.ts';
import { packScripts } from '../../protocol/packed-scripts.ts';
import type { Runner } from '../../protocol/runner.ts';
import type { Script } from '../../protocol/script.ts';
import { type Crash, lostTrace, type Trace } from '../../protocol/trace.ts';
import { SlowImport } from '../../verify/context.ts';
import { type Connection, Lost } from '../process/connection.ts';

/** What a runner needs of a connection. */
export type Channel = Pick<Connection, 'ask' | 'close'> & Partial<Pick<Connection, 'frame'>>;

/** How to get a process with the game loaded. Both reject with `Unavailable` if the place cannot be had. */
export interface Launch {
  /** Says when connecting and loading may begin. A runner that is closed before then starts no process. */
  inTurn?(start: () => Promise<Loaded>): Promise<Loaded>;
  connect(): Promise<Channel>;
  load(connection: Channel, experiment: Script['experiment']): Promise<Loaded>;
}

/** On a busy machine any import can take too long, so that is never held against the game. */
export function throwIfSlowImport({ kind, hook, message }: Crash): void {
  if (kind === 'hung' && hook === 'import') throw new SlowImport(message);
}

/** Plays in another process. When the game takes that process down, the next run gets a new one. */
export class RemoteRunner implements Runner {
  private readonly launch: Launch;
  private readonly onClose: () => void;
  private connection: Promise<Channel> | undefined;
  private loaded: Promise<Loaded> | undefined;
  private closed: Error | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(launch: Launch, onClose: () => void) {
    this.launch = launch;
    this.onClose = onClose;
  }

  /** The frame that it has got to, if it is playing. */
  frame: () => number | undefined = () => undefined;

  connect(): Promise<Channel> {
    if (this.closed) return Promise.reject(this.closed);
    this.connection ??= this.launch.connect();
    return this.connection;
  }

  load(experiment?: Script['experiment']): Promise<Loaded> {
    const start = async () => {
      const connection = await this.connect();
      this.frame = () => connection.frame;
      const loaded = await this.launch.load(connection, experiment);
      if ('crash' in loaded) throwIfSlowImport(loaded.crash);
      return loaded;
    };
    this.loaded ??= this.launch.inTurn?.(start) ?? start();
    return this.loaded;
  }

  /** Waits for its turn, and for the game to be loaded. `experiment` is for an import that is still to come. */
  ask<Value>(request: Request, experiment?: Script['experiment']): Promise<Value> {
    const answered = this.queue.then(async () => {
      try {
        const loaded = await this.load(experiment);
        if ('crash' in loaded) throw new Lost(loaded.crash, 0);
        return await (await this.connect()).ask<Value>(request);
      } catch (error) {
        if (error instanceof Lost) await this.disconnect();
        throw this.closed ?? error;
      }
    });
    this.queue = answered.catch(() => {});
    return answered;
  }

  async play(script: Script): Promise<Trace> {
    return (await this.playAll([script]))[0] as Trace;
  }

  playAll(scripts: readonly Script[]): Promise<(Trace | undefined)[]> {
    const request = { type: 'play', packed: packScripts(scripts) } as const;
    return this.ask<Trace[]>(request, scripts[0]?.experiment).catch((error) => {
      if (!(error instanceof Lost)) throw error;
      throwIfSlowImport(error.crash);
      // The last heartbeat of a process that died without warning may be from an earlier, longer request.
      const lostAt = Math.min(error.script, scripts.length - 1);
      const lost = { ...lostTrace(error.crash), newBlocks: error.blocks };
      return scripts.map((_, index) => (index === lostAt ? lost : undefined));
    });
  }

  private async disconnect(): Promise<void> {
    const connection = this.connection?.catch(() => undefined);
    this.connection = this.loaded = undefined;
    await (await connection)?.close(this.closed);
  }

  async close(reason: Error = new Error('the runner was closed')): Promise<void> {
    this.closed ??= reason;
    await this.disconnect();
    this.onClose();
  }
}
