import type { Method, Realm } from '../patching.ts';
import { installRows } from './install-rows.ts';
import type { ReadLog } from './read-log.ts';
import {
  type Call,
  callReal,
  type Source,
  type SourcePolicy,
  type SourceRow,
  type Variation,
} from './source.ts';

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

  /** Patches each row's global once. A pure function that no policy asks for is left alone. */
  install(table: readonly SourceRow[], realm: Realm): void {
    const rows = table.filter((row) => !row.pure || this.policiesFor(row).length > 0);
    installRows(rows, realm, (row) => this.of(row));
  }
}
