import { Refusal } from '../contract/refusal.ts';
import type { ExpectedAndActual } from '../contract/simulation.ts';
import { diffSnapshots } from '../state/diff.ts';
import { areEqual, Digester } from '../state/digester.ts';
import { isObject } from '../state/kinds.ts';
import { snapshot } from '../state/snapshot.ts';
import { findUnseen } from '../state/unseen.ts';
import { alwaysTruthy, atOnce, describeValue } from './play-hooks.ts';

const digester = new Digester();

export const isPair = (answer: unknown): answer is ExpectedAndActual =>
  isObject(answer) && 'expected' in answer && 'actual' in answer;

/** What an invariant has said of one state. */
export interface RuleAnswer {
  readonly holds: boolean;
  /** What it returned. Of an array, the first item that does not hold, or else the first pair. */
  readonly value: unknown;
  /** That item's path in the array. */
  readonly item?: string;
  readonly pairs: readonly ExpectedAndActual[];
}

export const HOLDS: RuleAnswer = { holds: true, value: true, pairs: [] };

function refuse(rule: string, what: string): never {
  throw new Refusal(
    `${rule} returned ${what}, which would hold whatever it says; return true or false, \`{ expected, actual }\`, or an array of those`,
  );
}

function agree(rule: string, { expected, actual, tolerance = 0 }: ExpectedAndActual): boolean {
  if (typeof tolerance !== 'number' || !(tolerance >= 0 && tolerance < Infinity))
    throw new Refusal(
      `${rule} returned a \`tolerance\` of ${describeValue(tolerance)}; it must be a finite number from 0 up`,
    );
  if (areEqual(digester, expected, actual)) return true;
  return (
    tolerance > 0 &&
    diffSnapshots(snapshot(expected), snapshot(actual), 1, { tolerance }).differences.length === 0
  );
}

function readOne(rule: string, value: unknown): RuleAnswer {
  return isPair(value)
    ? { holds: agree(rule, value), value, pairs: [value] }
    : { holds: Boolean(value), value, pairs: [] };
}

/** Every item has to hold. An array of anything else may as well list what is wrong as what is right. */
function readArray(rule: string, items: readonly unknown[]): RuleAnswer {
  const answers = Array.from(items, (item, at) => {
    if (item && item !== true && !isPair(item) && !Array.isArray(item))
      refuse(rule, `an array that has ${describeValue(item)} in it`);
    const answer = Array.isArray(item) ? readArray(rule, item) : readOne(rule, item);
    return { ...answer, item: answer.item === undefined ? `${at}` : `${at}.${answer.item}` };
  });
  const chief = answers.find(({ holds }) => !holds) ?? answers.find(({ pairs }) => pairs.length > 0);
  return { ...(chief ?? HOLDS), pairs: answers.flatMap(({ pairs }) => pairs) };
}

/** Refuses an answer that is truthy only by its type, as `{ ok: false }` and a message are. `rule` is what messages call it. */
export function readAnswer(rule: string, value: unknown, askAgain = () => value): RuleAnswer {
  if (Array.isArray(value)) return readArray(rule, value);
  const what = !isPair(value) && alwaysTruthy(value, askAgain);
  if (what) refuse(rule, what);
  return readOne(rule, value);
}

export function askRule(invariant: string, rule: (state: unknown) => unknown, state: unknown): RuleAnswer {
  const value = rule(state);
  if (value === true) return HOLDS;
  const subject = `the invariant "${invariant}"`;
  atOnce(subject, value);
  return readAnswer(subject, value, () => rule(state));
}

/** Two values that equality cannot see into would be equal whatever they held. */
export function refuseUnseen(rule: string, { expected, actual }: ExpectedAndActual): void {
  const [unseen] = findUnseen({ expected, actual });
  if (unseen)
    throw new Refusal(
      `${rule} returned ${unseen.what} at ${unseen.path}, which cannot be compared; return plain data`,
    );
}

/** As a violation has it. */
export const describeAnswer = ({ value, item }: RuleAnswer) =>
  `${isPair(value) ? '{ expected, actual }' : String(value)}${item ? ` as item ${item} of an array` : ''}`;

/** Whether any of its pairs has a side that is defined. */
export const hasSides = ({ pairs }: RuleAnswer) =>
  pairs.some(({ expected, actual }) => expected !== undefined || actual !== undefined);
