import type { StackFrame } from '../../protocol/experiment.ts';
import { type CodeSpan, type HeldSource, type Holding, wholeKind } from '../../protocol/holding.ts';
import { HOOK_CODES, IDLE, POSITION } from '../../protocol/position.ts';
import { isEngineKind, type SourceKind } from '../../protocol/source-kinds.ts';
import type { Method } from '../patching.ts';
import { gameStack } from '../probes/stack.ts';
import { type CallMarks, MARKED_FRAMES } from './call-marks.ts';
import { HeldValues, type PageTime } from './held-values.ts';
import type { Call, Source, SourcePolicy, Supply } from './source.ts';

type Spanned = HeldSource<CodeSpan[]>;

const VOUCHED_KINDS = { random: 'ambient-random', clock: 'wall-clock' } as const;

const isIn = (spans: readonly CodeSpan[], { file, line, column }: StackFrame) =>
  spans.some((span) => span.line === line && column >= span.from && column < span.to && span.file === file);

/** Gives a function that says whether the hook that is running now is still the same call, and so is waiting. */
export function sameHookCall(position: Int32Array): () => boolean {
  const count = position[POSITION.count];
  const isHook = () => position[POSITION.hook] !== IDLE && position[POSITION.hook] !== HOOK_CODES.timer;
  return () => position[POSITION.count] === count && isHook();
}

/**
 * Gives held sources the same values in every run, so that the search can go on past their faults. Unlike a probe's
 * results, these do not depend on a first run, so a case plays the same in a replay and beside the explorer.
 */
export class Holds implements SourcePolicy, Supply {
  readonly values: HeldValues;
  private readonly position: Int32Array;
  private readonly byKind = new Map<SourceKind, Spanned[]>();
  private stream = 0;
  private given: number | undefined;
  private readonly marks: CallMarks;
  private readonly takeMark: () => number;
  /** What holds each marked call, so that its stack is taken only once. */
  private readonly byMark: ({ name: string; held: Spanned | undefined } | undefined)[] = [];

  constructor(
    position: Int32Array,
    { vouched, sources }: Holding<CodeSpan[]>,
    marks: CallMarks,
    page?: PageTime,
  ) {
    this.marks = marks;
    this.takeMark = marks.reader();
    this.position = position;
    this.values = new HeldValues(position, page);
    for (const source of [...vouched.map((name) => wholeKind(VOUCHED_KINDS[name])), ...sources])
      this.byKind.set(source.kind, [...(this.byKind.get(source.kind) ?? []), source]);
  }

  covers(kind: SourceKind): boolean {
    return this.byKind.has(kind);
  }

  hasWhole(kind: SourceKind): boolean {
    return this.byKind.get(kind)?.some(({ at }) => !at) ?? false;
  }

  /** What holds the call that is being made, if anything does. */
  find(kind: SourceKind, name: string): Spanned | undefined {
    const sources = this.byKind.get(kind);
    if (!sources) return undefined;
    let stack: StackFrame[] | undefined;
    for (const source of sources) {
      const { at, via } = source;
      // A line's async work goes on under other names, as `fetch` does with the reading of its body.
      if ((at || isEngineKind(kind)) && kind !== 'async-order' && source.name !== name) continue;
      if (at) {
        // Each frame of a stack costs time.
        stack ??= gameStack(sources.some((other) => other.via) ? undefined : 1);
        if (!stack[0] || !isIn(at, stack[0]) || (via && !stack.some((frame) => isIn(via, frame)))) continue;
      }
      return source.isReleased ? undefined : source;
    }
    return undefined;
  }

  private findMarked({ kind, name }: Pick<Source, 'kind' | 'name'>): Spanned | undefined {
    const number = this.takeMark();
    const known = this.byMark[number];
    if (known?.name === name) return known.held;
    const held = this.find(kind, name);
    if (number > 0 && !known && this.marks.isIn(gameStack(MARKED_FRAMES)))
      this.byMark[number] = { name, held };
    return held;
  }

  intercept<Result>(source: Source<Result>, call: Call, own: Result): Result {
    const held = this.findMarked(source);
    if (!held) return own;
    this.stream = held.stream ?? 0;
    return source.hold(this, own, call);
  }

  replaces({ kind, name }: Pick<Source, 'kind' | 'name'>): boolean {
    return this.find(kind, name) !== undefined;
  }

  /** A held timer never fires, unless the hook that set it is waiting for it. */
  defer(name: string, callback: Method): Method {
    if (!this.find('timer', name)?.at) return callback;
    const isAwaited = sameHookCall(this.position);
    return function (this: unknown, ...args) {
      return isAwaited() ? callback.apply(this, args) : undefined;
    };
  }

  /** Makes a call in which a held draw gets this number. */
  withDraw(number: number, call: () => unknown): unknown {
    this.given = number;
    try {
      return call();
    } finally {
      this.given = undefined;
    }
  }

  draw(): number {
    return this.given ?? this.values.draw(this.stream);
  }

  elapsedMs(): number {
    return this.values.elapsedMs();
  }

  dateMs(): number {
    return this.values.dateMs();
  }
}
