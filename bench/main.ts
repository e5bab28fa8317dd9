/** `npm run bench [ratios [world...] | scaling | memory [minutes]]` prints the tables of docs/performance.md. */
import { availableParallelism, cpus } from 'node:os';
import { printMemory } from './memory.ts';
import { printRatios } from './ratios.ts';
import { printScaling } from './scaling.ts';

const [table = 'ratios', ...rest] = process.argv.slice(2);
const tables: Record<string, () => Promise<void>> = {
  ratios: () => printRatios((world) => rest.length === 0 || rest.includes(world)),
  scaling: printScaling,
  memory: () => printMemory(Number(rest[0] ?? 10)),
};
if (!Object.hasOwn(tables, table)) throw new Error(`Choose one of ${Object.keys(tables).join(', ')}.`);

console.log(`Node ${process.versions.node} on ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
await tables[table]?.();
