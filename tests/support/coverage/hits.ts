// Notes which statements have run. It is copied into the instrumented source, and so runs on every engine.

const KEY_NAME = 'helio-verify coverage';
const KEY = Symbol.for(KEY_NAME);

export interface Hits {
  /** A byte for each statement. */
  readonly seen: Uint8Array;
  /** To be called when a statement that is not yet `seen` runs. */
  hit(statement: number): void;
  /** Where there is no file system: what has run since the last call. */
  takeUnsent(): number[];
}

/**
 * All processes and threads share one file. Each reads it when it starts, and writes a statement's byte when it first
 * runs that. So SIGKILL loses nothing, the data never grows, and soon there is next to nothing left to write.
 */
function createHits(file: string, statements: number): Hits {
  const seen = new Uint8Array(statements);
  const unsent: number[] = [];
  // Taken now, before the sandbox or the overlay patches them.
  const { openSync, readSync, writeSync } = globalThis.process?.getBuiltinModule?.('node:fs') ?? {};
  const fd = openSync?.(file, 'r+');
  readSync?.(fd, seen, 0, statements, 0);
  return {
    seen,
    hit(statement) {
      seen[statement] = 1;
      if (writeSync) writeSync(fd, seen, statement, 1, statement);
      else unsent.push(statement);
    },
    takeUnsent: () => unsent.splice(0),
  };
}

/** One for all the bundles of a realm. The global is a function, so that the sandbox finds no state in it. */
export function openHits(file: string, statements: number): Hits {
  if (!globalThis[KEY]) {
    const hits = createHits(file, statements);
    Object.defineProperty(globalThis, KEY, { value: () => hits });
  }
  return globalThis[KEY]();
}

/** Has a `node:vm` context count with this process, if that counts. */
export function shareHits(realm: object): void {
  if (globalThis[KEY]) Object.defineProperty(realm, KEY, { value: globalThis[KEY] });
}

/** Takes what has run in a tab that sends no messages, if this process counts. */
export async function collectHits(tab: { evaluate(expression: string): Promise<unknown> }): Promise<void> {
  const hits: Hits | undefined = globalThis[KEY]?.();
  if (!hits) return;
  const unsent = await tab.evaluate(`globalThis[Symbol.for('${KEY_NAME}')]?.().takeUnsent() ?? []`);
  for (const statement of unsent as number[]) hits.hit(statement);
}
