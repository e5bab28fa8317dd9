import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Refusal } from '../contract/refusal.ts';
import { nearest } from '../contract/spelling.ts';
import type { File } from '../options/kinds.ts';
import type { Given, OptionTable, Resolved } from '../options/option.ts';

export function toPath(file: File): string {
  if (file instanceof URL || (typeof file === 'string' && file.startsWith('file://')))
    return fileURLToPath(file);
  if (typeof file === 'string') return resolve(file);
  throw new Refusal("Give a module's path or URL, not its contents: games run in processes of their own.");
}

/** Callers may be plain JavaScript, and an option that is misspelt must not quietly check less. */
export function resolveOptions<Table extends OptionTable>(
  table: Table,
  given: Given<Table>,
): Resolved<Table> {
  if (typeof given !== 'object' || given === null) throw new Refusal('The options must be an object.');
  const keys = Object.keys(table);
  const stray = Object.keys(given).find((key) => given[key] !== undefined && !keys.includes(key));
  if (stray !== undefined) {
    const meant = nearest(stray, keys);
    throw new Refusal(
      `There is no option \`${stray}\`; ${meant ? `did you mean \`${meant}\`?` : `the options are ${keys.join(', ')}.`}`,
    );
  }
  const entries = Object.entries(table).map(([key, { kind, default: usual }]) => {
    const value: unknown = given[key] === undefined ? usual : given[key];
    if (value === undefined) return [key, value];
    if (kind.accepts(value))
      return [key, kind.isPath || value instanceof URL ? toPath(value as File) : value];
    const shown = typeof value === 'number' ? value : JSON.stringify(value);
    throw new Refusal(`\`${key}\` must be ${kind.mustBe}, but it is ${shown}.`);
  });
  return { ...Object.fromEntries(entries), given };
}
