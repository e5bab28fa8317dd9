import { type Method, type Realm, wrapClass, wrapGetter, wrapHotMethod } from '../patching.ts';
import type { ReadLog } from './read-log.ts';
import {
  type Call,
  callReal,
  type Source,
  type SourcePolicy,
  type SourceRow,
  type Variation,
} from './source.ts';

const keyOf = ({ key, name }: SourceRow) => key ?? (name.split(/[. ]/).at(-1) as string);

/** The one way to a source's result: the run's conditions give it, and then each policy may put another in its place. */
export class Reader {
  readonly variation: Variation;
  readonly policies: readonly SourcePolicy[];
  /** For a worker thread, which has to keep in touch with the main one. Set it before any source is installed. */
  around: { before(): void; after(): void } | undefined;
  private readonly log: ReadLog;

  constructor(variation: Variation, policies: readonly SourcePolicy[], log: ReadLog) {
    this.variation = variation;
    this.policies = policies;
    this.log = log;
  }

  policiesFor({ kind }: Pick<Source, 'kind'>): SourcePolicy[] {
    return this.policies.filter((policy) => policy.covers(kind));
  }

  /** Gives the function that reads this source. */
  of<Result>(source: Source<Result>): (call: Call) => Result {
    const { log, variation, around } = this;
    const { kind, reads, subject } = source;
    const isSeeded = kind === 'ambient-random' || kind === 'wall-clock';
    const { vary = isSeeded ? (_, call) => source.hold(variation, callReal(call), call) : undefined } =
      source;
    const policies = this.policiesFor(source);
    return (call) => {
      around?.before();
      if (reads) log.note(reads);
      const shown =
        subject && policies.length > 0 ? [...subject(call.self as never), ...call.args] : call.args;
      let result = vary ? vary(variation, call) : callReal<Result>(call);
      for (const policy of policies) result = policy.intercept(source, call, result, shown);
      around?.after();
      return result;
    };
  }

  /** For a source that is no function's result. `real` gives its value, unless it varies. */
  read<Result>(source: Source<Result>, real: Method = () => undefined): Result {
    return this.of(source)({ real, self: undefined, args: [] });
  }

  private installClass(owner: object | undefined, key: string, rows: readonly SourceRow[]): void {
    const readers = rows.map((row) => ({ row, read: this.of(row) }));
    const make = (real: Method, args: unknown[], isNew: boolean) => {
      const { read = callReal } = readers.find(({ row }) => row.takes?.(args, isNew) !== false) ?? {};
      return read({ real, self: undefined, args }) as object;
    };
    wrapClass<Method>(owner, key, {
      apply: (Real, self, args) => make((...given) => Real.apply(self, given), args, false),
      construct: (Real, args, target) =>
        make((...given) => Reflect.construct(Real, given, target), args, true),
    });
  }

  /** Patches each row's global once. A pure function that no policy asks for is left alone. */
  install(table: readonly SourceRow[], realm: Realm): void {
    const rows = table.filter((row) => !row.pure || this.policiesFor(row).length > 0);
    for (const row of rows) {
      const [owner, key] = [row.owner(realm), keyOf(row)];
      if (row.access === 'class') {
        const twins = rows.filter((other) => other.access === 'class' && keyOf(other) === key);
        if (twins[0] === row) this.installClass(owner, key, twins);
        continue;
      }
      const read = this.of(row);
      const wrap = row.access === 'getter' ? wrapGetter : wrapHotMethod;
      const { takes } = row;
      wrap(owner, key, (real, self, args) =>
        takes?.(args, false) === false ? real.apply(self, args) : read({ real, self, args }),
      );
    }
  }
}
