import { type Method, type Realm, wrapClass, wrapGetter, wrapHotMethod } from '../patching.ts';
import { type Call, callReal, type SourceRow } from './source.ts';

/** Where a source is. */
export type RowPlace = Pick<SourceRow, 'name' | 'owner' | 'access' | 'takes'>;

type Read = (call: Call) => unknown;

const keyOf = ({ name }: RowPlace) => name.split(/[. ]/).at(-1) as string;

function installClass(
  owner: object | undefined,
  key: string,
  readers: { row: RowPlace; read: Read }[],
): void {
  const make = (real: Method, args: unknown[], isNew: boolean) => {
    const { read = callReal } = readers.find(({ row }) => row.takes?.(args, isNew) !== false) ?? {};
    return read({ real, self: undefined, args }) as object;
  };
  wrapClass<Method>(owner, key, {
    apply: (Real, self, args) => make((...given) => Real.apply(self, given), args, false),
    construct: (Real, args, target) => make((...given) => Reflect.construct(Real, given, target), args, true),
  });
}

/** Sends each call of these rows' sources to the function that `readerOf` gives for its row. */
export function installRows<Row extends RowPlace>(
  rows: readonly Row[],
  realm: Realm,
  readerOf: (row: Row) => Read,
): void {
  for (const row of rows) {
    const [owner, key] = [row.owner(realm), keyOf(row)];
    if (row.access === 'class') {
      const twins = rows.filter((other) => other.access === 'class' && keyOf(other) === key);
      if (twins[0] === row)
        installClass(
          owner,
          key,
          twins.map((twin) => ({ row: twin, read: readerOf(twin) })),
        );
      continue;
    }
    const read = readerOf(row);
    const wrap = row.access === 'getter' ? wrapGetter : wrapHotMethod;
    const { takes } = row;
    wrap(owner, key, (real, self, args) =>
      takes?.(args, false) === false ? real.apply(self, args) : read({ real, self, args }),
    );
  }
}
