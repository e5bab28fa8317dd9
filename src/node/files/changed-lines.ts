import { structuredPatch } from 'diff';
import type { Edit } from '../../verify/against/edits.ts';
import { readLines } from './source-lines.ts';

/** Comparing two files that have nothing in common takes time by the square of their length. */
const MAX_EDITS = 5000;

/** The newline at a file's end starts no line. */
function linesOf(file: string): string[] {
  const lines = readLines(file);
  return lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/** The places where two versions of a file differ in more than white space. Either may be missing. */
export function changedLines(oldFile: string, file: string): Edit[] {
  const [before, after] = [linesOf(oldFile), linesOf(file)];
  const squeezed = (lines: string[]) => lines.map((line) => `${line.trim().replace(/\s+/g, ' ')}\n`).join('');
  const options = { context: 0, maxEditLength: MAX_EDITS };
  const whole = { oldStart: 1, oldLines: before.length, newStart: 1, newLines: after.length };
  const hunks = structuredPatch('', '', squeezed(before), squeezed(after), '', '', options)?.hunks ?? [whole];
  return hunks.map(({ oldStart, oldLines, newStart, newLines }) => ({
    old: { file: oldFile, line: oldStart, lines: before.slice(oldStart - 1, oldStart - 1 + oldLines) },
    today: { file, line: newStart, lines: after.slice(newStart - 1, newStart - 1 + newLines) },
  }));
}
