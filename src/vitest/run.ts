import { readFileSync } from 'node:fs';
import { Worker } from 'node:worker_threads';
import { inject, type TestContext, vi } from 'vitest';
import { ownFile } from '../node/bundle/packages.ts';
import type { CheckOptions } from '../options/tables.ts';
import type { Job, JobOutcome, JobResults } from './job.ts';
import { withPaths } from './paths.ts';
import { MENTION, PLUGIN_KEY } from './usage.ts';

const MANUAL = 'See docs/guides/ci.md in the package.';
const NO_PLUGIN = `vitest does not know which files this test depends on, so watch mode, \`related\` and \`--changed\` miss a change to the game. Add \`helioVerify()\` from 'helio-verify/vitest-plugin' to the \`plugins\` of its configuration. ${MANUAL}`;
const NOT_MENTIONED = `\`vitest related\` and \`--changed\` miss a change to this game, as the test file does not name \`verifySimulation\` or \`verifyReplays\` itself. ${MANUAL}`;

/** The test files that have been looked at. */
const warned = new Set<string>();

function inThread(job: Job): Promise<JobOutcome> {
  const { signal, onProgress, ...options } = job.options as CheckOptions;
  const workerData = { job: { ...job, options }, reportsProgress: onProgress !== undefined };
  const worker = new Worker(ownFile('vitest/job.entry.ts'), { workerData, execArgv: [] });
  const interrupt = () => worker.postMessage('interrupt');
  if (signal?.aborted) interrupt();
  signal?.addEventListener('abort', interrupt);
  return new Promise<JobOutcome>((resolve, reject) => {
    worker.on('message', ({ progress, outcome }) => (outcome ? resolve(outcome) : onProgress?.(progress)));
    worker.on('error', reject).on('exit', (code) => reject(new Error(`the verifier exited with ${code}`)));
  }).finally(() => {
    signal?.removeEventListener('abort', interrupt);
    return worker.terminate();
  });
}

function warnIfUnseen(testFile: string, hasPlugin: boolean): void {
  if (warned.has(testFile)) return;
  warned.add(testFile);
  if (!hasPlugin) console.warn(NO_PLUGIN);
  else if (!readFileSync(testFile, 'utf8').match(MENTION)) console.warn(NOT_MENTIONED);
}

/** Does a test's work, and tells the plugin what that used. */
export async function run<Given extends Job>(
  given: Given,
  task: TestContext['task'],
): Promise<JobResults[Given['command']]> {
  const hasPlugin = (inject as (key: string) => unknown)(PLUGIN_KEY) === true;
  warnIfUnseen(task.file.filepath, hasPlugin);
  const job = { ...given, options: withPaths(given.options) };
  // With a DOM's globals esbuild does not even load, and with fake timers no limit would run out.
  const hasOtherGlobals = 'document' in globalThis || vi.isFakeTimers();
  const outcome = await (hasOtherGlobals ? inThread(job) : (await import('./job.ts')).runJob(job));
  if (hasPlugin) Object.assign(task.meta, { [PLUGIN_KEY]: outcome.usage });
  if ('error' in outcome) throw outcome.error;
  return outcome.result as JobResults[Given['command']];
}
