import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { noReads, trackReads, watchReads } from '../node/files/reads.ts';
import { shownPath } from '../node/files/source-lines.ts';
import { visible } from '../report/text/visible.ts';
import { count, listed } from '../verify/results/wording.ts';
import { forgetOutcomes } from './exit.ts';

/** An editor may empty a file before it writes it, or save several in a row. */
const SETTLE_MS = 20;

class Restart extends Error {
  override readonly name = 'Restart';
}

/** Whether the work was ended because it is out of date, so that nothing of it should be reported. */
export const isRestart = (signal: AbortSignal) => signal.reason instanceof Restart;

const say = (text: string) => process.stderr.write(`${visible(text)}\n`);

/** Runs `work` again whenever a file that it has read changes, without waiting for it to finish. Ends when interrupted. */
export async function runOnChanges(
  work: (signal: AbortSignal) => Promise<void>,
  interruption: AbortSignal,
): Promise<void> {
  let current = new AbortController();
  interruption.addEventListener('abort', () => current.abort(interruption.reason));
  while (!interruption.aborted) {
    current = new AbortController();
    const { signal } = current;
    const reads = noReads();
    const stop = watchReads(reads, (files) =>
      current.abort(new Restart(`${listed(files.map(shownPath))} changed. Checking again.`)),
    );
    // The exit status is that of the last run.
    forgetOutcomes();
    try {
      await trackReads(reads, () => work(signal));
      if (!signal.aborted) {
        const found = [...reads.files.values()].filter((stamp) => /^\d/.test(stamp));
        say(`Watching ${count(found.length, 'file')} for changes. Ctrl-C ends.`);
        await once(signal, 'abort');
      }
    } finally {
      stop();
    }
    if (interruption.aborted) return;
    process.stderr.write('\n');
    say(signal.reason.message);
    await delay(SETTLE_MS);
  }
}
