// The kinds of value that an option can have.
import * as v from 'valibot';
import { MAX_FRAMES } from '../contract/case.ts';
import { CHECK_NAMES, type CheckName, HOLD_NAMES, type HoldName } from '../contract/simulation.ts';
import { whole } from '../protocol/play-modes.ts';
import { MAX_IMAGES } from '../replay/limits.ts';

/** A path, absolute or relative to the working directory, or a `file:` URL. */
export type File = string | URL;

export interface ValueKind<Value> {
  /** Completes the sentence "`key` must be". */
  readonly mustBe: string;
  /** What follows the flag in the help. The command knows by this how to read the text. None for a switch. */
  readonly argument?: string | undefined;
  /** It is made absolute once, when the options are resolved. */
  readonly isPath?: boolean;
  accepts(value: unknown): value is Value;
}

function kind<Value>(schema: v.GenericSchema, mustBe: string, argument?: string): ValueKind<Value> {
  return { mustBe, argument, accepts: (value): value is Value => v.is(schema, value) };
}

export const between = (least: number, most: number, argument = '<n>') =>
  kind<number>(whole(least, most), `a whole number from ${least} to ${most}`, argument);

const MAX_SECONDS = 2_000_000;
const upToMax = v.pipe(v.number(), v.minValue(0), v.maxValue(MAX_SECONDS));

export const seconds = (argument = '<seconds>') =>
  kind<number>(v.pipe(upToMax, v.gtValue(0)), `a number of seconds above 0, up to ${MAX_SECONDS}`, argument);

export const secondsFromZero = kind<number>(
  upToMax,
  `a number of seconds from 0 to ${MAX_SECONDS}`,
  '<seconds>',
);

export const yesOrNo = kind<boolean>(v.boolean(), 'true or false');

export const name = kind<string>(v.string(), 'a string', '<name>');

const someOf = (item: v.GenericSchema) => v.pipe(v.array(item), v.nonEmpty());

export const names = kind<readonly string[]>(someOf(v.string()), 'a list of one or more names', '<a,b>');

export const checkNames = kind<readonly CheckName[]>(
  someOf(v.picklist(CHECK_NAMES)),
  `a list of one or more of ${CHECK_NAMES.join(', ')}`,
  '<a,b>',
);

export const holdNames = kind<readonly HoldName[]>(
  v.array(v.picklist(HOLD_NAMES)),
  `a list of some of ${HOLD_NAMES.join(' and ')}`,
  '<a,b>',
);

const orUrl = (text: v.GenericSchema) => v.union([text, v.instance(URL)]);

export const pathOrRef = kind<File>(orUrl(v.string()), 'a path or a URL', '<ref>');

export const path = (argument: string): ValueKind<File> => ({ ...pathOrRef, argument, isPath: true });

/** An empty path is the working directory, and every JSON file of a project would be taken for a case. */
export const namedFolder: ValueKind<File> = {
  ...kind<File>(orUrl(v.pipe(v.string(), v.nonEmpty())), "a folder's path or URL", '<dir>'),
  isPath: true,
};

export const shard = kind<{ index: number; count: number }>(
  v.pipe(
    v.object({ index: whole(1, 2 ** 20), count: whole(1, 2 ** 20) }),
    v.check(({ index, count }) => index <= count),
  ),
  'an index from 1 to the count of shards, such as 2/4',
  '<i/n>',
);

export const imageFrames = kind<boolean | readonly number[]>(
  v.union([v.boolean(), v.pipe(v.array(whole(0, MAX_FRAMES)), v.nonEmpty(), v.maxLength(MAX_IMAGES))]),
  `true, false or a list of 1 to ${MAX_IMAGES} frame numbers`,
  '[frames]',
);

/** For what only a program can give, such as a function. */
export const anything = <Value>() => kind<Value>(v.unknown(), 'anything');
