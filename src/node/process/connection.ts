import { Malformed } from '../../contract/refusal.ts';
import { type Message, noAnswerIn } from '../../protocol/messages.ts';
import type { BatchPosition } from '../../protocol/position.ts';
import type { Crash } from '../../protocol/trace.ts';
import { fromWire, splitLines } from '../../protocol/wire.ts';

/** For the first answer: a browser has to start before it can import anything. */
const START_MS = 60_000;

/** How requests reach a process: over IPC, a pipe or HTTP. */
export interface Transport {
  send(request: unknown): void;
  /** Why the process ended, in words that can follow an engine's name. */
  readonly ended: Promise<string>;
  stop(): Promise<void>;
}

export type Receiver = (message: Message) => void;

/** The process went down in the middle of a request. */
export class Lost extends Error {
  readonly crash: Crash;
  /** Which of the scripts that were sent together it was playing. */
  readonly script: number;
  /** The blocks of the user's code that are known to have run in it. */
  readonly blocks: readonly number[];

  constructor(crash: Crash, script: number, blocks: readonly number[] = []) {
    super(crash.message);
    this.crash = crash;
    this.script = script;
    this.blocks = blocks;
  }
}

/** Gives a function to feed with text that has a message on each line. */
export function readMessages(receive: Receiver): (chunk: string) => void {
  return splitLines((line) => {
    try {
      receive(fromWire(line));
    } catch {
      receive({ type: 'fatal', text: `sent something unreadable: ${line.slice(0, 80)}` });
    }
  });
}

/** To one process, which is asked one thing at a time. The first failure ends both. */
export class Connection {
  /** Where the last heartbeat said that the game was. */
  position: BatchPosition = { hook: 'import', frame: 0, script: 0 };
  private readonly transport: Promise<Transport | undefined>;
  private readonly prefix: string;
  private readonly hangMs: number | undefined;
  private waiting: { resolve(value: unknown): void; reject(error: Error): void } | undefined;
  private silence: NodeJS.Timeout | undefined;
  private readonly blocks = new Set<number>();
  private asked = 0;
  private failure: Error | undefined;

  /**
   * `label` is the engine's name, for messages. `hangMs` is for a process with no watchdog thread: that long
   * without a heartbeat is a hang.
   */
  constructor(open: (receive: Receiver) => Promise<Transport>, label?: string, hangMs?: number) {
    this.prefix = label ? `${label} ` : '';
    this.hangMs = hangMs;
    this.transport = open((message) => this.receive(message)).catch(
      (error) => void this.close(new Error(`${label ?? 'a process'} could not start: ${error.message}`)),
    );
    void this.transport.then((transport) => transport?.ended.then((text) => this.lose('exited', text)));
  }

  /** Whether it can be asked something now. */
  get isIdle(): boolean {
    return !this.failure && !this.waiting;
  }

  /** Where the game is, while a request waits for its answer. */
  get frame(): number | undefined {
    return this.waiting && this.position.frame;
  }

  private receive(message: Message): void {
    if (message.type === 'answer') this.waiting?.resolve(message.value);
    else if (message.type === 'refusal') this.waiting?.reject(new Malformed(message.text));
    else if (message.type === 'heartbeat') {
      this.position = message.position;
      for (const block of message.newBlocks ?? []) this.blocks.add(block);
      this.silence?.refresh();
    } else this.lose(message.type === 'hung' ? 'hung' : 'exited', message.text, message.stack);
  }

  private lose(kind: 'hung' | 'exited', text: string, stack?: string): void {
    const { script, ...position } = this.position;
    const message = kind === 'hung' ? text : this.prefix + text;
    void this.close(
      new Lost({ kind, ...position, message, ...(stack && { stack }) }, script, [...this.blocks]),
    );
  }

  /** Rejects with `Lost` when the game takes the process down. */
  async ask<Value>(request: unknown): Promise<Value> {
    if (this.failure) throw this.failure;
    if (this.waiting) throw new Error('the last request has not been answered yet');
    if (this.hangMs !== undefined) {
      const limitMs = this.asked++ === 0 ? Math.max(START_MS, this.hangMs) : this.hangMs;
      // The extra second allows for the gap between heartbeats, and for their way here.
      this.silence = setTimeout(() => this.lose('hung', noAnswerIn(limitMs)), limitMs + 1000);
    }
    try {
      return await new Promise<Value>((resolve, reject) => {
        this.waiting = { resolve, reject };
        this.transport.then((transport) => this.failure ?? transport?.send(request)).catch(reject);
      });
    } finally {
      clearTimeout(this.silence);
      this.waiting = this.silence = undefined;
    }
  }

  /** Ends the process. Requests reject with `reason` from now on, unless something failed before. */
  async close(reason: Error = new Error(`${this.prefix || 'the process '}was closed`)): Promise<void> {
    this.failure ??= reason;
    this.waiting?.reject(this.failure);
    await (await this.transport)?.stop();
  }
}
