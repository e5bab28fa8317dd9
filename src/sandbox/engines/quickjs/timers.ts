type Callback = (...args: unknown[]) => unknown;

/** Timers for the inside of QuickJS. Node keeps the time, and calls `fire` for each one that is due. */
export function createTimers(
  start: (id: number, delayMs: number) => void,
  uncaught: (error: unknown) => void,
) {
  const pending = new Map<number, { run(): unknown; repeatMs: number | undefined }>();
  const resolved = Promise.resolve();
  let lastId = 0;

  function guarded(run: () => unknown): void {
    try {
      run();
    } catch (error) {
      uncaught(error);
    }
  }

  function starter(repeats: boolean) {
    return (callback: Callback, delay?: number, ...args: unknown[]): number => {
      const delayMs = Math.max(0, Number(delay) | 0);
      pending.set(++lastId, { run: () => callback(...args), repeatMs: repeats ? delayMs : undefined });
      start(lastId, delayMs);
      return lastId;
    };
  }

  // Node's own timer is left to run out, and `fire` then finds nothing to do.
  const clear = (id: number) => void pending.delete(id);

  return {
    globals: {
      setTimeout: starter(false),
      setInterval: starter(true),
      clearTimeout: clear,
      clearInterval: clear,
      queueMicrotask: (callback: Callback) => void resolved.then(() => guarded(callback)),
    },
    fire(id: number): void {
      const timer = pending.get(id);
      if (!timer) return;
      if (timer.repeatMs === undefined) pending.delete(id);
      else start(id, timer.repeatMs);
      guarded(timer.run);
    },
  };
}
