import { type CaseStart, type InputSpan, type Json, mergeSpans } from '../../contract/case.ts';
import { tasksOf } from '../../contract/tape.ts';
import { cut } from './visible.ts';

/** One input and the frames it leads to, both ends included. */
export interface InputRange {
  first: number;
  last: number;
  input: Json;
}

/** Of a recording's frame, a reader wants only the events. */
function asShown({ frames, input }: InputSpan): InputSpan {
  const events = tasksOf(input)?.flatMap(({ event, with: { code } = {} }) =>
    event ? [event, code ?? []].flat().join(' ') : [],
  );
  return { frames, input: events ? { recorded: events } : input };
}

export function inputRanges(spans: readonly InputSpan[]): InputRange[] {
  let played = 0;
  return mergeSpans(spans.map(asShown)).map(({ frames, input }) => {
    played += frames;
    return { first: played - frames + 1, last: played, input };
  });
}

export function describeRange({ first, last }: Pick<InputRange, 'first' | 'last'>): string {
  return first === last ? `frame ${first}` : `frames ${first}-${last}`;
}

/** JSON data as it would be written in source: `{ fire: true }`. Not escaped with `visible`. */
export function describeInput(input: Json): string {
  if (Object.is(input, -0)) return '-0';
  if (typeof input !== 'object' || input === null) return JSON.stringify(input);
  if (Array.isArray(input)) return `[${input.map(describeInput).join(', ')}]`;
  const fields = Object.entries(input).map(
    ([key, value]) => `${/^[a-z_$][\w$]*$/i.test(key) ? key : JSON.stringify(key)}: ${describeInput(value)}`,
  );
  return fields.length === 0 ? '{}' : `{ ${fields.join(', ')} }`;
}

export function describeStart({ level, seed, local, save, tape }: CaseStart): string {
  const player = local === undefined ? '' : `, local ${cut(describeInput(local), 120)}`;
  const joined = save ? `, from the save of frame ${save.frame}, which counts as frame 0` : '';
  return `level ${cut(JSON.stringify(level), 80)}, seed ${seed}${player}${joined}${tape ? ', from a recording' : ''}`;
}
