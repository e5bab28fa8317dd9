// What follows from a table of options: the type that callers see, the settings, and the flags.
import type { File, ValueKind } from './kinds.ts';

export interface Option {
  readonly kind: ValueKind<unknown>;
  /** Its line in `--help`. Without one it has no flag. */
  readonly help?: string;
  readonly default?: unknown;
  /** What the help says of the default, after its value if it has one. */
  readonly aboutDefault?: string;
}

export type OptionTable = Readonly<Record<string, Option>>;

type ValueOf<Row extends Option> = Row['kind'] extends ValueKind<infer Value> ? Value : never;

/** As a caller gives them. An editor shows the comment of each option's row. */
export type Given<Table extends OptionTable> = {
  -readonly [Key in keyof Table]?: ValueOf<Table[Key]> | undefined;
};

/** With defaults, and with paths in place of URLs. Some options mean more when they were `given`. */
export type Resolved<Table extends OptionTable> = {
  readonly [Key in keyof Table]:
    | (File extends ValueOf<Table[Key]> ? string : ValueOf<Table[Key]>)
    | (Table[Key] extends { default: unknown } ? never : undefined);
} & { readonly given: Given<Table> };

export const flagOf = (key: string) => `--${key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;

/** The arguments that give a command these options. */
export function toFlags(options: object): string[] {
  return Object.entries(options).flatMap(([key, value]) => {
    if (typeof value === 'boolean' || value === undefined) return value ? flagOf(key) : [];
    return [flagOf(key), key === 'shard' ? `${value.index}/${value.count}` : String(value)];
  });
}
