/**
 * Prints the tables of docs/contributing/benchmarks.md:
 *
 *     npm run bench [ratios [world...] | scaling | memory [minutes] | exploring [seconds]]
 *     npm run bench digesting [a simulation in JavaScript]
 *     npm run bench large [a simulation in JavaScript] [rounds]
 *     npm run bench pages [index.html...]
 *     npm run bench recording index.html...
 *     npm run bench explaining [the dist/cli/main.js of an earlier build]
 *     npm run bench startup [the dist/cli/main.js of an earlier build]
 *     npm run bench -- depth [game...] [--seeds 3] [--seconds 30] [--baseline-seconds 30]
 */
import { availableParallelism, cpus } from 'node:os';
import { printDepth } from './depth.ts';
import { printDigesting } from './digesting.ts';
import { printExplaining } from './explaining.ts';
import { printExploring } from './exploring.ts';
import { printLarge } from './large.ts';
import { printMemory } from './memory.ts';
import { printPages } from './pages.ts';
import { printRatios } from './ratios.ts';
import { printRecording } from './recording.ts';
import { printScaling } from './scaling.ts';
import { printStartup } from './startup.ts';

const [table = 'ratios', ...rest] = process.argv.slice(2);
const tables: Record<string, () => Promise<void>> = {
  ratios: () => printRatios((world) => rest.length === 0 || rest.includes(world)),
  scaling: printScaling,
  digesting: () => printDigesting(rest[0]),
  large: () => printLarge(rest[0], Number(rest[1] ?? 3)),
  startup: () => printStartup(rest[0]),
  memory: () => printMemory(Number(rest[0] ?? 10)),
  explaining: () => printExplaining(rest[0]),
  pages: () => printPages(rest),
  recording: () => printRecording(rest),
  depth: () => printDepth(rest),
  exploring: () => printExploring(Number(rest[0] ?? 20)),
};
if (!Object.hasOwn(tables, table)) throw new Error(`Choose one of ${Object.keys(tables).join(', ')}.`);

console.log(`Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
await tables[table]?.();
