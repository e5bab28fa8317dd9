import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { fromRoot, printHeader, printRow } from './measure.ts';

/** The resident megabytes of a process and of each of its children, from `ps`. */
function residentMb(pid: number): number[] {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,rss='], { encoding: 'utf8' }).trim().split('\n');
  const processes = rows.map((row) => row.trim().split(/\s+/).map(Number));
  return processes.flatMap(([own, parent, kb = 0]) => (own === pid || parent === pid ? kb / 1024 : []));
}

async function watch(everyMs: number, path: string, ...args: string[]): Promise<number[][]> {
  const command = [fromRoot('dist/cli/main.js'), 'check', fromRoot(path), ...args];
  const child = spawn(process.execPath, command, { stdio: 'ignore' });
  const samples: number[][] = [];
  const sampling = setInterval(() => samples.push(residentMb(child.pid as number)), everyMs);
  const [status] = await once(child, 'exit');
  clearInterval(sampling);
  if (status !== 0) throw new Error(`check ${args.join(' ')} exited with ${status}`);
  return samples;
}

function printPeaks(title: string, samples: number[][]): void {
  const totals = samples.map((sizes) => sizes.reduce((sum, size) => sum + size, 0));
  printRow([title, ...[Math.max(...samples.flat()), Math.max(...totals)].map((mb) => `${mb.toFixed(0)} MB`)]);
}

function printFifths(title: string, samples: number[][]): void {
  const fifth = Math.ceil(samples.length / 5);
  printPeaks(`${title}: its first fifth`, samples.slice(0, fifth));
  printPeaks('Its last fifth', samples.slice(-fifth));
}

export async function printMemory(minutes: number): Promise<void> {
  const [one, seconds] = ['bench/worlds/one.ts', `${60 * minutes}`];
  printHeader(['What', 'Largest process', 'All processes']);
  const longCase = [one, '--frames', '1000000', '--runs', '1'] as const;
  printPeaks('A case of 1,000,000 frames, `repeat`', await watch(20, ...longCase, '--checks', 'repeat'));
  printPeaks('The same with the default checks', await watch(20, ...longCase));
  printFifths(
    `A search of ${minutes} minutes with the default checks`,
    await watch(1000, one, '--time', seconds, '--explore', '0'),
  );
  printFifths(
    `A large game for ${minutes} minutes`,
    await watch(1000, 'bench/large/war.sim.mjs', '--time', seconds),
  );
  printFifths(
    `Exploring Wild Isle for ${minutes} minutes`,
    await watch(1000, 'fixtures/isle/wild-isle.sim.ts', '--runs', '1', '--explore', seconds),
  );
}
