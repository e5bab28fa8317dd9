import fs from 'node:fs';
import threads from 'node:worker_threads';
import { watchInstances, wrapMethod } from '../patching.ts';
import { gameStack } from '../probes/stack.ts';
import type { AsyncOrder } from '../sources/async-order.ts';

const FILE_READS = ['readFile', 'readdir', 'readlink', 'realpath', 'stat', 'lstat', 'access', 'open'];

function holdCallbacks(order: AsyncOrder, owner: object, keys: readonly string[]): void {
  for (const key of keys) {
    wrapMethod(owner, key, (real, self, args) => {
      const callback = args.at(-1);
      if (typeof callback !== 'function') return real.apply(self, args);
      // The work counts as started only once the call has accepted its arguments.
      const result = real.apply(
        self,
        args.with(-1, (...results: unknown[]) => finish(() => callback(...results))),
      );
      const finish = order.start(key);
      return result;
    });
  }
}

/** Node reads for a stream by itself, with none of the game's frames on the stack. So its end is what is held. */
function holdStreams(order: AsyncOrder): void {
  wrapMethod(fs, 'createReadStream', (real, self, args) => {
    const stream = real.apply(self, args) as fs.ReadStream;
    const finish = order.start('createReadStream');
    const push = stream.push.bind(stream);
    stream.push = (chunk, encoding) => {
      if (chunk !== null) return push(chunk, encoding);
      finish(() => push(null));
      return false;
    };
    return stream.once('close', () => finish(() => {}));
  });
}

function holdWorkers(order: AsyncOrder): void {
  const { prototype } = threads.Worker;
  watchInstances<object>(threads, 'Worker', (worker) => order.expect(worker));
  wrapMethod(prototype, 'postMessage', (real, worker, args) => {
    order.expect(worker as object);
    return real.apply(worker, args);
  });
  wrapMethod(prototype, 'emit', (real, worker, args) => {
    if (!['message', 'messageerror', 'error', 'exit'].includes(args[0] as string))
      return real.apply(worker, args);
    order.receive(worker as object, () => real.apply(worker, args));
    return true;
  });
  // Node removes the listeners of a worker that has ended, and they may still have held messages to get.
  wrapMethod(prototype, 'removeAllListeners', (real, worker, args) => {
    if (gameStack(1).length > 0) real.apply(worker, args);
    else order.receive(worker as object, () => real.apply(worker, args));
    return worker;
  });
}

/** Lets a run choose the order in which file reads and workers' answers arrive. */
export function holdAsyncWork(order: AsyncOrder): void {
  order.holdMethods(fs.promises, FILE_READS);
  holdCallbacks(order, fs, [...FILE_READS, 'read']);
  holdStreams(order);
  holdWorkers(order);
}
