import { Refusal } from '../contract/refusal.ts';
import type { ExpectedAndActual } from '../contract/simulation.ts';
import type { PairUse } from '../protocol/pair-use.ts';
import { Digester } from '../state/digester.ts';
import { isObject } from '../state/kinds.ts';
import { findUnseen } from '../state/unseen.ts';

const digester = new Digester();
const words = new Uint32Array(4);

const hasBothSides = (value: unknown): value is object =>
  isObject(value) && Object.hasOwn(value, 'expected') && Object.hasOwn(value, 'actual');

/** Only an object literal with these two fields and no other. Any other object is truthy, so its rule holds. */
export function isPair(answer: unknown): answer is ExpectedAndActual {
  if (!hasBothSides(answer)) return false;
  const prototype = Object.getPrototypeOf(answer);
  return (
    Object.keys(answer).length === 2 && (prototype === null || Object.getPrototypeOf(prototype) === null)
  );
}

/** Nothing for an answer that was not meant to be compared. */
export function useOfPair(answer: unknown): PairUse | undefined {
  if (isPair(answer))
    return answer.expected === undefined && answer.actual === undefined ? 'empty' : 'compared';
  return hasBothSides(Array.isArray(answer) ? answer[0] : answer) ? 'misshapen' : undefined;
}

/** Whether what an invariant returned says that it holds. */
export function saysItHolds(answer: unknown): boolean {
  if (answer === true || !isPair(answer)) return Boolean(answer);
  if (Object.is(answer.expected, answer.actual)) return true;
  digester.write(answer.expected, words, 0);
  digester.write(answer.actual, words, 2);
  return words[0] === words[2] && words[1] === words[3];
}

/** Two values that equality cannot see into would be equal whatever they held. */
export function refuseUnseen(invariant: string, pair: ExpectedAndActual): void {
  const [unseen] = findUnseen(pair);
  if (!unseen) return;
  throw new Refusal(
    `the invariant "${invariant}" returned ${unseen.what} at ${unseen.path}, which cannot be compared; return plain data`,
  );
}
