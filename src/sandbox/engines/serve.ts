import { answer, type Message } from '../../protocol/messages.ts';
import type { BatchPosition } from '../../protocol/position.ts';
import { fromWire, splitLines, toLine } from '../../protocol/wire.ts';

function describe(error: unknown): string {
  try {
    return String(error);
  } catch {
    return 'a value that cannot be shown';
  }
}

/** The engine's side of a connection, the same on all of them. `write` must be synchronous. */
export function serve(bundleUrl: string, write: (line: string) => void) {
  const send = (message: Message) => write(toLine(message));
  const fatal = (what: string) => (error: unknown) =>
    send({ type: 'fatal', text: `${what}: ${describe(error)}` });
  Reflect.set(globalThis, 'helioHeartbeat', (position: BatchPosition, newBlocks?: number[]) =>
    send({ type: 'heartbeat', position, newBlocks }),
  );

  const handler = import(bundleUrl)
    .then(() => {
      const handle = Reflect.get(globalThis, 'helioHandle');
      if (typeof handle !== 'function') throw new Error('it did not set globalThis.helioHandle');
      return handle as (request: unknown) => unknown;
    })
    .catch(fatal('could not load the code'));

  async function respond(line: string): Promise<void> {
    const handle = await handler;
    if (handle) send(await answer(() => handle(fromWire(line))));
  }

  return {
    /** Takes the text of requests, in chunks of any size. */
    receive: splitLines((line) => void respond(line).catch(fatal('threw'))),
    /** Reports an error that nothing caught. The verifier then ends the process. */
    uncaught: fatal('stopped on an uncaught error'),
  };
}
