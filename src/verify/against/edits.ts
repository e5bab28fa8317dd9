import type { CodeMap } from '../reach/code-map.ts';

/** Consecutive lines of a file. With none, `line` is the one before which the other side has some. */
export interface LineRun {
  file: string;
  line: number;
  lines: string[];
}

/** One place where the source of two versions differs. */
export interface Edit {
  old: LineRun;
  today: LineRun;
}

/** When some code first ran: in the frame in which the versions part, or before. */
export type FirstRun = 'in this frame' | 'earlier';

/** What one version has run of its code, up to the parting. */
export interface RunCode {
  readonly code: CodeMap | undefined;
  readonly firstRuns: ReadonlyMap<number, FirstRun>;
}

const NO_CODE = /^\s*(\/\/|\/\*|\*|(export )?(type|interface) |import type |[\s{}()[\];,]*$)/;

/** A line belongs to whatever starts on it, or else to what last started above it. */
function firstRunsOf({ file, line, lines }: LineRun, { code, firstRuns }: RunCode): FirstRun[] {
  const places = [
    ...(code?.blocks.flatMap((found, block) => (found.unwritten ? [] : { ...found, block })) ?? []),
    ...(code?.statements ?? []),
  ]
    .filter((place) => place.file === file)
    .sort((a, b) => a.line - b.line || a.column - b.column);
  return lines.flatMap((text, index) => {
    if (NO_CODE.test(text)) return [];
    const start = places.findLast((place) => place.line <= line + index)?.line;
    // Data, an import or a file with no counters: it was loaded, and nothing more is known.
    if (start === undefined) return 'earlier';
    return places.flatMap((place) => (place.line === start && firstRuns.get(place.block)) || []);
  });
}

/** The edits whose lines either version has run, and so the only ones that can matter. The likeliest come first. */
export function editsThatRan(
  edits: readonly Edit[],
  runs: Record<keyof Edit, RunCode>,
  parting: Partial<Record<keyof Edit, { file: string; line: number }>> = {},
): (Edit & { firstRan: FirstRun })[] {
  const sides = ['old', 'today'] as const;
  const holdsParting = (edit: Edit) =>
    sides.some((side) => {
      const [{ file, line, lines }, at] = [edit[side], parting[side]];
      return at?.file === file && at.line >= line && at.line < line + lines.length;
    });
  const ran = edits.flatMap((edit) => {
    const found = sides.flatMap((side) => firstRunsOf(edit[side], runs[side]));
    const firstRan: FirstRun = found.includes('in this frame') ? 'in this frame' : 'earlier';
    return found.length > 0 ? { ...edit, firstRan } : [];
  });
  const rank = (edit: (typeof ran)[number]) =>
    2 * Number(holdsParting(edit)) + Number(edit.firstRan !== 'earlier');
  return ran.sort((a, b) => rank(b) - rank(a));
}
