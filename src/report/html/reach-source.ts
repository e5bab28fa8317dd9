import type { FileReach, NeverRan, SourceResult } from '../../verify/results/reach.ts';
import { count } from '../../verify/results/wording.ts';
import { type Content, type Markup, markup } from '../text/markup.ts';
import { cut } from '../text/visible.ts';
import { VALUE_LIMIT } from './prose.ts';

const MAX_FILES = 300;
/** Of one simulation, in all its files. */
const MAX_ROWS = 6000;
const MAX_FILE_ROWS = 1000;
/** A longer file shows only the lines around those that are marked. */
const WHOLE_FILE_LINES = 300;
const CONTEXT_LINES = 2;
const LINE_LIMIT = 200;

interface MarkedFile extends FileReach {
  parts: NeverRan[];
  sources: SourceResult[];
}

function shownLines({ text, neverRan, partlyRan, parts, sources }: MarkedFile): number[] {
  const all = text.map((_, index) => index + 1).slice(0, text.at(-1) === '' ? -1 : undefined);
  if (all.length <= WHOLE_FILE_LINES) return all;
  const near = new Set<number>();
  for (const line of [...neverRan, ...partlyRan, ...[...parts, ...sources].map(({ line }) => line)])
    for (let offset = -CONTEXT_LINES; offset <= CONTEXT_LINES; offset++) near.add(line + offset);
  return all.filter((line) => near.has(line));
}

/** A line with a marker where each part that never ran begins. */
function withMarkers(text: string, parts: readonly NeverRan[]): Content {
  const kept = text.length > LINE_LIMIT ? `${text.slice(0, LINE_LIMIT).replace(/\p{Cs}$/u, '')}…` : text;
  const columns = new Set(parts.map(({ column }) => Math.min(column - 1, kept.length)));
  const starts = [0, ...[...columns].sort((a, b) => a - b)];
  return starts.map((start, index) => [
    index > 0 && markup`<b class="skip" title="never ran from here"></b>`,
    kept.slice(start, starts[index + 1]).replaceAll('\t', '  '),
  ]);
}

function listing(file: MarkedFile, lines: readonly number[]): Markup {
  const [ran, partlyRan] = [new Set(file.ran), new Set(file.partlyRan)];
  const neverRan = new Set([...file.neverRan, ...file.uncalled]);
  const rows = lines.map((line, index) => {
    const text = file.text[line - 1] ?? '';
    const starting = file.parts.filter((part) => part.line === line);
    // As on the line of a `case`, where no statement starts.
    const isHead =
      !ran.has(line) &&
      !partlyRan.has(line) &&
      starting.some(({ kind, column }) => kind !== 'branch' && column - 1 <= text.search(/\S/));
    const isNever = isHead || neverRan.has(line);
    const parts = isNever ? [] : starting;
    const isPartial = partlyRan.has(line) || parts.length > 0;
    const state = isNever ? 'never' : isPartial ? 'partly' : ran.has(line) ? 'ran' : '';
    const gap = line > (lines[index - 1] ?? 0) + 1 && markup`<span><i>⋮</i></span>`;
    const tags = file.sources
      .filter((source) => source.line === line)
      .map(({ name }) => markup`<em class="tag inconclusive">${cut(name, 60)} not reached</em>`);
    return markup`${gap}<span class="${state}"><i>${line}</i>${withMarkers(text, parts)}${tags}</span>`;
  });
  return markup`<div class="source"><pre tabindex="0"><code>${rows}</code></pre></div>`;
}

const missed = (file: FileReach) => file.neverRan.length + file.partlyRan.length;

/** Each file, collapsed. Those with the most that never ran come first, and get the room. */
export function sourceFiles(
  files: readonly FileReach[],
  parts: readonly NeverRan[],
  sources: readonly SourceResult[],
): Markup {
  let room = MAX_ROWS;
  const sorted = [...files].sort((a, b) => missed(b) - missed(a));
  const entries = sorted.slice(0, MAX_FILES).map((found) => {
    const isHere = ({ file }: { file: string }) => file === found.file;
    const file = { ...found, parts: parts.filter(isHere), sources: sources.filter(isHere) };
    const wanted = shownLines(file);
    const lines = wanted.slice(0, Math.min(room, MAX_FILE_ROWS));
    room -= lines.length;
    const total = file.ran.length + missed(file);
    const left = wanted.length - lines.length;
    return markup`<details><summary><code>${cut(file.file, VALUE_LIMIT)}</code>
<meter value="${file.ran.length}" max="${total}" aria-hidden="true"></meter> ${file.ran.length} of ${count(total, 'line')}
${file.sources.length > 0 && markup`<span class="tag inconclusive">${count(file.sources.length, 'source')} not reached</span>`}</summary>
${lines.length > 0 && listing(file, lines)}
${wanted.length === 0 && markup`<p class="muted">${file.text.length > 0 ? 'All of it ran.' : 'The file could not be read.'}</p>`}
${left > 0 && markup`<p class="muted">There is no room for ${count(left, 'more line')}; <code>--coverage</code> writes all.</p>`}
</details>`;
  });
  return markup`<section class="files">
<h4>Source <span class="legend"><span class="key-never">never ran</span><span class="key-partly">ran in part</span><span class="key-skip">a part that never ran</span></span></h4>
${entries}
${files.length > MAX_FILES && markup`<p class="muted">and ${count(files.length - MAX_FILES, 'more file')}</p>`}
</section>`;
}
