import { diffArrays } from 'diff';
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
  const squeezed = (lines: string[]) => lines.map((line) => line.trim().replace(/\s+/g, ' '));
  const parts = diffArrays(squeezed(before), squeezed(after), { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: before.length },
    { removed: false, added: true, count: after.length },
  ];
  const edits: Edit[] = [];
  let [oldAt, at] = [0, 0];
  let edit: Edit | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) edit = undefined;
    else if (!edit) {
      edit = { old: { file: oldFile, line: oldAt + 1, lines: [] }, today: { file, line: at + 1, lines: [] } };
      edits.push(edit);
    }
    if (edit && removed) edit.old.lines = before.slice(oldAt, oldAt + count);
    if (edit && added) edit.today.lines = after.slice(at, at + count);
    if (!added) oldAt += count;
    if (!removed) at += count;
  }
  return edits;
}
