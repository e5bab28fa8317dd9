import { withSlashes } from '../../node/files/paths.ts';
import { readLines } from '../../node/files/source-lines.ts';
import type { CodeUsage } from '../usage.ts';
import { type FileCode, type FileCounts, markCounts, newCounts } from './file-counts.ts';

/** What is used of istanbul's `CoverageMap`, which both of vitest's providers give. */
export interface IstanbulMap {
  readonly data: Record<string, FileCounts | undefined>;
  addFileCoverage(counts: FileCounts): void;
}

function byFile({ blocks, statements, ran }: CodeUsage): Map<string, FileCode> {
  const files = new Map<string, FileCode>(blocks.map(({ file }) => [file, { blocks: [], statements: [] }]));
  for (const [id, block] of blocks.entries())
    files.get(block.file)?.blocks.push({ ...block, ran: ran[id] === true });
  for (const found of statements)
    files.get(found.file)?.statements.push({ ...found, ran: ran[found.block] === true });
  return files;
}

/** Adds what the games ran to what vitest has measured. A file that it has measured keeps its statements and branches. */
export function addCoverage(
  map: IstanbulMap,
  usages: readonly CodeUsage[],
  isIncluded: (file: string) => boolean,
): void {
  for (const [file, code] of usages.flatMap((usage) => [...byFile(usage)])) {
    const path = [file, withSlashes(file)].find((spelling) => map.data[spelling]) ?? file;
    if (!isIncluded(path)) continue;
    if (!map.data[path]) map.addFileCoverage(newCounts(path, code, readLines(file)));
    markCounts(map.data[path] as FileCounts, code);
  }
}
