import type { Sharing } from '../../protocol/experiment.ts';
import type { Cause, LostField } from '../results/report.ts';
import type { RunnerTraits } from '../traits.ts';

/** How each sort of sharing is called, in front of what else has the same. */
export const SHARED_WITH: Record<Sharing['how'], string> = {
  module: "the same object as the module's",
  object: 'the same object as',
  memory: 'the same memory as',
};

export const PLAIN_OBJECT = 'a plain object';

const UNSHARED_FIXES = [
  [
    SHARED_WITH.module,
    'save a name in place of the reference and look it up when loading, or compare by a field and not with `===`',
  ],
  [
    SHARED_WITH.object,
    'save an id or an index in place of the second reference, or save with `structuredClone`',
  ],
  [
    SHARED_WITH.memory,
    'save the buffer once and make both views of it when loading, or save with `structuredClone`',
  ],
] as const;

/** `isRecomputed`: `load` has given the field another value than a new world has. */
export function describeLoss(
  { path, before, after, how }: LostField,
  isRecomputed: boolean,
): Pick<Cause, 'summary' | 'fix'> {
  const field = path ? `\`${path}\`` : 'the world';
  const values = `(${before} before saving, ${after} after loading)`;
  switch (how) {
    case 'reordered':
      return {
        summary: `loading puts the entries of ${field} in another order`,
        fix: 'save them as an array, in their order',
      };
    case 'turned-to-null':
      return {
        summary: `the save turns ${field} into null ${values}`,
        fix: 'JSON has no Infinity or NaN: encode them yourself, or save with `structuredClone`',
      };
    case 'unshared':
      return {
        summary: `${field} was ${before}, and is a copy after loading`,
        fix: UNSHARED_FIXES.find(([start]) => before.startsWith(start))?.[1] ?? '',
      };
    case 'precision-lost':
      if (before === '-0') {
        return {
          summary: `the save turns -0 into 0 in ${field}`,
          fix: 'JSON has no -0: add 0 where the number is made, or save with `structuredClone`',
        };
      }
      return {
        summary: `the save rounds ${field} ${values}`,
        fix: 'save numbers at full precision, or round them in `step` too',
      };
    case 'added':
      return {
        summary: `loading leaves ${field} behind, which was not there when the game was saved`,
        fix: 'remove what the save does not have, or give the field a value from the start',
      };
    case 'changed':
      if (after === PLAIN_OBJECT)
        return {
          summary: `${field} was ${before}, and is ${after} after loading, so it has lost its methods`,
          fix: 'make it an instance of its class again when loading',
        };
      if (isRecomputed)
        return {
          summary: `\`load\` works out ${field} afresh, to another value ${values}`,
          fix: 'if the live value is right, save it, and restore it after all else that changes it; if it is a stale cache, refresh it wherever its inputs change',
        };
  }
  return {
    summary: `the save leaves out ${field} ${values}`,
    fix: 'write it in `save` and restore it when loading',
  };
}

export function describeHiddenState(
  elsewhere: boolean,
  { causeWords }: RunnerTraits,
): Pick<Cause, 'summary' | 'fix'> {
  if (causeWords.hiddenState) return causeWords.hiddenState;
  return elsewhere
    ? {
        summary:
          'the save loads well only in the process that made it: something that it needs lives in a module, such as an id counter',
        fix: 'save that state too, or move it into the world',
      }
    : {
        summary:
          'the save leaves out state that no field shows: a closure, a module variable or WebAssembly memory',
        fix: "move that state into the world and save it; if it is a library's own snapshot, try another version",
      };
}
