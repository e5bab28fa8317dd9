// Takes the place of src/protocol/wire.ts in the instrumented source, where that file is plain-wire.ts.
// A browser or QuickJS cannot write a file, so each line that it sends begins with the statements that are new.

import { hits } from '../hits.ts';
import * as plain from './plain-wire.ts';

export * from './plain-wire.ts';

const PREFIX = /^hits ([\d,]+);/;

export function toLine(message: unknown): string {
  const unsent = hits.takeUnsent();
  return (unsent.length > 0 ? `hits ${unsent.join()};` : '') + plain.toLine(message);
}

export function fromWire<Message>(text: string): Message {
  const [prefix = '', list] = PREFIX.exec(text) ?? [];
  for (const statement of list?.split(',').map(Number) ?? []) if (!hits.seen[statement]) hits.hit(statement);
  return plain.fromWire(text.slice(prefix.length));
}
