/** Runs one job in a thread, which has Node's own globals whatever the test's environment has done to its own. */

import { parentPort, workerData } from 'node:worker_threads';
import { runJob } from './job.ts';

const { job, reportsProgress } = workerData;
const interruption = new AbortController();
parentPort?.once('message', () => interruption.abort());
const options = {
  ...job.options,
  signal: interruption.signal,
  ...(reportsProgress && { onProgress: (progress: unknown) => parentPort?.postMessage({ progress }) }),
};
parentPort?.postMessage({ outcome: await runJob({ ...job, options }) });
