import { Refusal } from '../contract/refusal.ts';
import type { ExpectedAndActual } from '../contract/simulation.ts';
import { areEqual, Digester } from '../state/digester.ts';
import { isObject } from '../state/kinds.ts';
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

function refuse(invariant: string, what: string): never {
  throw new Refusal(
    `the invariant "${invariant}" returned ${what}, which would hold whatever it says; return true or false, \`{ expected, actual }\`, or an array of those`,
  );
}

function readOne(value: unknown): RuleAnswer {
  return isPair(value)
    ? { holds: areEqual(digester, value.expected, value.actual), value, pairs: [value] }
    : { holds: Boolean(value), value, pairs: [] };
}

/** Every item has to hold. An array of anything else may as well list what is wrong as what is right. */
function readArray(invariant: string, items: readonly unknown[]): RuleAnswer {
  const answers = Array.from(items, (item, at) => {
    if (item && item !== true && !isPair(item) && !Array.isArray(item))
      refuse(invariant, `an array that has ${describeValue(item)} in it`);
    const answer = Array.isArray(item) ? readArray(invariant, item) : readOne(item);
    return { ...answer, item: answer.item === undefined ? `${at}` : `${at}.${answer.item}` };
  });
  const chief = answers.find(({ holds }) => !holds) ?? answers.find(({ pairs }) => pairs.length > 0);
  return { ...(chief ?? HOLDS), pairs: answers.flatMap(({ pairs }) => pairs) };
}

/** Asks an invariant, and refuses an answer that is truthy only by its type, as `{ ok: false }` and a message are. */
export function askRule(invariant: string, rule: (state: unknown) => unknown, state: unknown): RuleAnswer {
  const value = rule(state);
  if (value === true) return HOLDS;
  atOnce(`the invariant "${invariant}"`, value);
  if (Array.isArray(value)) return readArray(invariant, value);
  const what = !isPair(value) && alwaysTruthy(value, () => rule(state));
  if (what) refuse(invariant, what);
  return readOne(value);
}

/** Two values that equality cannot see into would be equal whatever they held. */
export function refuseUnseen(invariant: string, { expected, actual }: ExpectedAndActual): void {
  const [unseen] = findUnseen({ expected, actual });
  if (!unseen) return;
  throw new Refusal(
    `the invariant "${invariant}" returned ${unseen.what} at ${unseen.path}, which cannot be compared; return plain data`,
  );
}
