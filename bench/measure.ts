import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type * as Verifier from 'helio-verify';
import type { BaselineName } from './baselines.ts';

/** The built package, as users get it. */
const { check }: typeof Verifier = await import(new URL('../dist/index.js', import.meta.url).href);

export const ROUNDS = 3;

export const fromRoot = (path: string) => fileURLToPath(new URL(`../${path}`, import.meta.url));

export const worldUrl = (name: string) => new URL(`./worlds/${name}.ts`, import.meta.url);

/** Calls `use` with an empty folder, and removes that afterwards. */
export async function inEmptyFolder<Result>(use: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = mkdtempSync(join(tmpdir(), 'helio-bench-'));
  return use(folder).finally(() => rmSync(folder, { recursive: true }));
}

/** A `check` with no saved failures to start from. */
export const checkAfresh = (file: string | URL, options: Verifier.CheckOptions) =>
  inEmptyFolder((out) => check(file, { seed: 1, out, ...options }));

/** A `check` that has to match. */
export async function matching(file: URL, options: Verifier.CheckOptions): Promise<Verifier.Report> {
  const report = await checkAfresh(file, options);
  if (report.verdict !== 'match')
    throw new Error(`${report.simulation} is ${report.verdict}: ${report.reason}`);
  return report;
}

/** Nanoseconds a frame of a running search, generation included. Its first third is the warm-up. */
export async function timeSearch(
  file: URL,
  seconds: number,
  options: Verifier.CheckOptions & { frames: number },
): Promise<number> {
  const doneAtMs: number[] = [];
  await matching(file, {
    checks: ['repeat'],
    time: seconds,
    workers: 1,
    ...options,
    onProgress: ({ frame }) => frame ?? doneAtMs.push(performance.now()),
  });
  // Cases are played several at a time, so timing starts where a batch ends, just before a pause.
  const pauses = doneAtMs.map((ms, index) => (doneAtMs[index + 1] ?? ms) - ms);
  const usualMs = ((doneAtMs.at(-1) as number) - (doneAtMs[0] as number)) / doneAtMs.length / 2;
  const from = pauses.findIndex((ms, index) => index >= Math.floor(pauses.length / 3) && ms >= usualMs);
  const elapsedMs = (doneAtMs.at(-1) as number) - (doneAtMs[from] as number);
  return (1e6 * elapsedMs) / ((doneAtMs.length - 1 - from) * options.frames);
}

export function timeBaseline(file: URL, name: BaselineName, frames: number, seconds: number): number {
  const args = [fromRoot('bench/time-baseline.ts'), file.href, name, `${frames}`, `${1000 * seconds}`];
  return Number(execFileSync(process.execPath, [...process.execArgv, ...args]));
}

export async function commandSeconds(...args: string[]): Promise<number> {
  const start = performance.now();
  execFileSync(process.execPath, [fromRoot('dist/cli/main.js'), ...args], { stdio: 'pipe' });
  return (performance.now() - start) / 1000;
}

export const digits = (value: number) =>
  value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);

/** The median, and the least and the most. */
export function spread(values: readonly number[], unit = '×'): string {
  const sorted = values.toSorted((a, b) => a - b).map(digits);
  return `${sorted[sorted.length >> 1]}${unit} (${sorted[0]}–${sorted.at(-1)})`;
}

export function printHeader(titles: readonly string[]): void {
  printRow(titles);
  printRow(titles.map(() => '---'));
}

export function printRow(cells: readonly string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}
