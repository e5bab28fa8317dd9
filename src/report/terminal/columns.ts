import type { Location } from '../../verify/results/report.ts';
import { count } from '../../verify/results/wording.ts';
import { cut, SENTENCE_LIMIT, visible } from '../text/visible.ts';
import { describeLocation } from '../text/wording.ts';
import { paint, plain } from './palette.ts';

/** Cells of `visible` text, with or without colours. An empty row is a blank line. */
export type Row = readonly string[];

const GAP = 3;
const WIDTHLESS = /[\p{Mn}\p{Me}\p{Cf}]/gu;
const WIDE =
  /[\p{Emoji_Presentation}\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff01-\uff60\u{20000}-\u{3fffd}]/gu;

/** Columns that the text takes up in a terminal. */
export function widthOf(text: string): number {
  return [...plain(text).replace(WIDTHLESS, '').replace(WIDE, '  ')].length;
}

/** Lines up the cells. A row's last cell widens no column. End a row with '' to make all its cells count. */
export function alignColumns(rows: readonly Row[]): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
    });
  }
  const pad = (cell: string, column: number) =>
    cell + ' '.repeat((widths[column] ?? 0) - widthOf(cell) + GAP);
  return rows
    .map((row) => row.slice(0, row.findLastIndex((cell) => widthOf(cell) > 0) + 1))
    .map((row) => row.slice(0, -1).map(pad).join('') + (row.at(-1) ?? ''));
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => (line === '' ? '' : `  ${line}`));
}

/** The lines of those paragraphs that have any, with a blank line between them. */
export function paragraphs(...all: readonly (readonly string[])[]): string[] {
  return all.filter((lines) => lines.length > 0).flatMap((lines, index) => (index ? ['', ...lines] : lines));
}

/** A label beside the first of some lines. */
export function labelled(label: string, lines: readonly string[]): Row[] {
  return lines.map((line, index) => [index === 0 ? label : '', line]);
}

/** The same for sentences, which are users' text in part. */
export const sentenceRows = (label: string, sentences: readonly string[]) =>
  labelled(
    label,
    sentences.map((sentence) => cut(sentence, SENTENCE_LIMIT)),
  );

/** The line that ends a list, if some of it is left out. */
export const moreLines = (unlisted: number, noun?: string) =>
  unlisted > 0 ? [paint.faint(`and ${noun ? count(unlisted, `more ${noun}`) : `${unlisted} more`}`)] : [];

export const placeCell = (location: Partial<Location> = {}) =>
  paint.link(visible(describeLocation(location)));
