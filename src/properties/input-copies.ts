import { tagOf } from '../kernel/arguments.ts';
import { isObject } from '../state/kinds.ts';
import { findUnseen } from '../state/unseen.ts';
import { isLiteral } from './describe.ts';

const isConstant = (value: unknown): boolean =>
  !isObject(value) ||
  (Object.isFrozen(value) && /^(Object|Array)$/.test(tagOf(value)) && Object.values(value).every(isConstant));

function refuse(what: string): never {
  throw new TypeError(
    `An input has ${what}, which cannot be copied for each frame. Generate plain data instead.`,
  );
}

/**
 * Gives a function that makes copies of an input. What is frozen throughout cannot change and is not copied, so it can
 * still be compared with `===`.
 */
export function copiesOf<Input>(input: Input): () => Input {
  return (isConstant(input) ? () => input : copiesOfObject(input as object)) as () => Input;
}

function copiesOfObject(object: object): () => unknown {
  const tag = tagOf(object);
  if (tag === 'Object') return copiesOfFields(object as Record<string, unknown>);
  if (tag === 'Date') return () => new Date(object as Date);
  if (tag === 'ArrayBuffer') return () => (object as ArrayBuffer).slice(0);
  // Not its own `slice`: a Buffer's shares its memory.
  if (ArrayBuffer.isView(object) && tag !== 'DataView') return () => Uint8Array.prototype.slice.call(object);
  if (tag !== 'Array' && tag !== 'Set' && tag !== 'Map') refuse(`a ${tag}`);
  const items = Array.from(object as Iterable<unknown>, copiesOf);
  const copyItems = () => items.map((copy) => copy());
  if (tag === 'Array') return copyItems;
  return tag === 'Set' ? () => new Set(copyItems()) : () => new Map(copyItems() as [unknown, unknown][]);
}

function copiesOfFields(object: Record<string, unknown>): () => object {
  const [unseen] = isLiteral(object) ? [] : findUnseen(object);
  if (unseen) refuse(unseen.what);
  const prototype = Object.getPrototypeOf(object);
  const fields = { ...object };
  const inner = Object.keys(fields)
    .filter((key) => isObject(fields[key]))
    .map((key) => [key, copiesOf(fields[key])] as const);
  return () => {
    const copy = { ...fields };
    for (const [key, copyField] of inner) copy[key] = copyField();
    return prototype === Object.prototype ? copy : Object.setPrototypeOf(copy, prototype);
  };
}
