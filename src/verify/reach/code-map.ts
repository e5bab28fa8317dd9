import type { SourceKind } from '../../protocol/source-kinds.ts';

/**
 * `callback` is a function with no name, and `module` a file's top level. `rest` follows a statement that may leave,
 * `branch` is a side of `?:` or the right of `&&`, `||` or `??`, and `value` a default or a field's first value.
 */
export type BlockKind =
  | 'module'
  | 'function'
  | 'callback'
  | 'if'
  | 'else'
  | 'loop'
  | 'case'
  | 'catch'
  | 'rest'
  | 'branch'
  | 'value';

export interface CodePosition {
  /** Relative to the working directory, with forward slashes. */
  readonly file: string;
  readonly line: number;
  /** From 0. */
  readonly column: number;
}

/** Code that has one counter. */
export interface Block extends CodePosition {
  readonly kind: BlockKind;
  /** Of the nearest function that has one, which may be the block itself. */
  readonly name: string;
  /** The lines that it spans, with all that cannot run without it. */
  readonly lines: number;
  /** The same in characters of JavaScript. */
  readonly size: number;
  /** The block that has to run first. */
  readonly parent: number | undefined;
  /** The line of the condition that chooses it. */
  readonly chosenAt?: number;
  /** An `else` that the source does not have, at the place of its `if`'s body. It is a branch, but no code. */
  readonly unwritten?: true;
  /** Nothing refers to it, so it is not in the bundle and cannot run. */
  readonly unused?: true;
}

export interface CodeStatement extends CodePosition {
  readonly block: number;
}

/** A write of state that no field shows: a private field, or a variable of a closure or a module. */
export interface HiddenWrite extends CodeStatement {
  readonly name: string;
}

/** A change to an object, with the names in what it changes: `game` and `gold` for `game.gold++`. */
export interface FieldWrite {
  readonly block: number;
  readonly names: readonly string[];
  /** It is a field of a literal or of a class, so no object that exists is changed. */
  readonly isInitial?: true;
}

export interface CodeSource extends CodeStatement {
  readonly kind: SourceKind;
  /** `Math.random`, `new Date`, `localeCompare`. */
  readonly name: string;
  /** It is not called here, but on some other line. */
  readonly isHandedOn?: true;
  /** For a source in a helper: one call of that helper. `block` is then the call's. */
  readonly via?: Pick<CodePosition, 'file' | 'line'>;
  /** The blocks that its value chooses, and for randomness the draws that the conditions seem to ask for. */
  readonly guards?: readonly number[];
  readonly draws?: readonly number[];
}

/** What is known of the user's own code without running it. A block's id is its index. */
export interface CodeMap {
  readonly blocks: readonly Block[];
  readonly statements: readonly CodeStatement[];
  readonly sources: readonly CodeSource[];
  /** The dates that the code names, in milliseconds. */
  readonly dates?: readonly number[];
  /** Where the name of a class or of a function is read. */
  readonly nameReads?: readonly CodeStatement[];
  readonly hiddenWrites?: readonly HiddenWrite[];
  readonly fieldWrites?: readonly FieldWrite[];
}
