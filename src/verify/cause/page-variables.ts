import { stateAt, type Trace } from '../../protocol/trace.ts';
import { type Difference, diffSnapshots } from '../../state/diff.ts';
import type { Failed } from '../results/report.ts';

const MAX_VARIABLES = 6;
/** How many differences are ranked. They come shallowest first. */
const MAX_RANKED = 500;
/** A number of milliseconds since 1970, from 2001 on. */
const TIMESTAMP = /^\d{13}(\.\d+)?$/;
const SMALL = /^-?\d{1,2}$/;

/** A paced run comes to a frame twice, and it is the later time that is compared. */
const variablesAt = ({ page }: Trace, frame: number) =>
  page?.variables.findLast((kept) => kept.frame === frame)?.state;

function diffVariables(first: Trace, second: Trace, frame: number): ReturnType<typeof diffSnapshots> {
  const [expected, actual] = [variablesAt(first, frame), variablesAt(second, frame)];
  return expected && actual ? diffSnapshots(expected, actual, MAX_RANKED) : { differences: [], more: 0 };
}

const valuesOf = ({ expected, actual }: Difference) => JSON.stringify([expected, actual]);

/** A drawn value, and the words of it: text or a call's arguments may hold a variable's value among others. */
const wordsOf = (text: string) => new Set([text, ...text.split(/[^\w.-]+/)]);

function diffDrawn(first: Trace, second: Trace, frame: number) {
  const [expected, actual] = [stateAt(first.states, frame), stateAt(second.states, frame)];
  const differences = expected && actual ? diffSnapshots(expected, actual, MAX_RANKED).differences : [];
  return differences.map((drawn) => ({ expected: wordsOf(drawn.expected), actual: wordsOf(drawn.actual) }));
}

/**
 * The page's own variables that differ in a frame. First come those whose two values were drawn, and then those that
 * were equal a frame earlier. Timestamps and repeats of the same two values come last.
 */
export function describeVariables(
  first: Trace,
  second: Trace,
  frame: number,
): Pick<Failed, 'variables' | 'moreVariables'> {
  const { differences, more } = diffVariables(first, second, frame);
  if (differences.length === 0) return {};
  const earlier = new Set(diffVariables(first, second, frame - 1).differences.map(({ path }) => path));
  const drawn = diffDrawn(first, second, frame);
  const seen = new Set<string>();
  const rankOf = (variable: Difference) => {
    if (seen.size === seen.add(valuesOf(variable)).size) return 5;
    const { expected, actual } = variable;
    // Two small whole numbers may well have been drawn by chance.
    if (drawn.some((words) => words.expected.has(expected) && words.actual.has(actual)))
      return SMALL.test(expected) && SMALL.test(actual) ? 1 : 0;
    if (TIMESTAMP.test(expected) || TIMESTAMP.test(actual)) return 4;
    return earlier.has(variable.path) ? 3 : 2;
  };
  const variables = differences
    .map((variable) => ({ variable, rank: rankOf(variable) }))
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_VARIABLES)
    .map(({ variable }) => variable);
  return { variables, moreVariables: differences.length + more - variables.length };
}
