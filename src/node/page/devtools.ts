import type { ChildProcess } from 'node:child_process';
import type { Readable, Writable } from 'node:stream';

interface Incoming {
  readonly id?: number;
  readonly result?: unknown;
  readonly error?: { readonly message: string };
  readonly method?: string;
  readonly params?: unknown;
  readonly sessionId?: string;
}

type Listener = (method: string, params: unknown) => void;

/** Chromium's DevTools protocol, over the two pipes that `--remote-debugging-pipe` opens. No port is involved. */
export class DevTools {
  private readonly pipe: Writable;
  private readonly waiting = new Map<number, (answer: Incoming) => void>();
  private readonly listeners = new Map<string, Listener>();
  private lastId = 0;
  private ending: Incoming | undefined;

  /** `ended` says why the browser has gone. */
  constructor({ stdio }: ChildProcess, ended: Promise<string>) {
    this.pipe = stdio[3] as Writable;
    let unfinished = '';
    (stdio[4] as Readable).setEncoding('utf8').on('data', (chunk: string) => {
      const messages = chunk.split('\0');
      messages[0] = unfinished + messages[0];
      unfinished = messages.pop() as string;
      for (const message of messages) this.receive(JSON.parse(message));
    });
    void ended.then((why) => {
      this.ending = { error: { message: `the browser ${why}` } };
      for (const answer of this.waiting.values()) answer(this.ending);
    });
  }

  private receive(message: Incoming): void {
    const { id, method = '', params, sessionId = '' } = message;
    if (id === undefined) this.listeners.get(sessionId)?.(method, params);
    else this.waiting.get(id)?.(message);
  }

  /** Without a session, it is the browser that is asked. */
  async ask<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    const id = ++this.lastId;
    const { result, error } =
      this.ending ??
      (await new Promise<Incoming>((resolve) => {
        this.waiting.set(id, resolve);
        this.pipe.write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
      }));
    this.waiting.delete(id);
    if (error) throw new Error(error.message);
    return result as Result;
  }

  /** A session has one listener. With none, it is forgotten. */
  listen(sessionId: string, listener?: Listener): void {
    if (listener) this.listeners.set(sessionId, listener);
    else this.listeners.delete(sessionId);
  }
}
