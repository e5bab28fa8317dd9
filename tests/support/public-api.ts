import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

/** An exported value, and the members of a class or a table of functions. */
function namesOf(name, value) {
  const members = (owner, prefix) =>
    Object.getOwnPropertyNames(owner ?? {})
      .filter((key) => !['length', 'name', 'prototype', 'constructor'].includes(key))
      .map((key) => prefix + key);
  return [name, ...members(value, `${name}.`), ...members(value.prototype, `${name}#`)];
}

/** What each entry point of the package in `root` exports, types included. */
export async function listExports(root) {
  const { exports } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  const found = {};
  const entries = Object.entries(exports).map(([entry, built]) => [entry, built.default ?? built]);
  for (const [entry, built] of entries.filter(([, file]) => file.endsWith('.js'))) {
    const file = join(root, built.replace(/dist(.*)js$/, 'src$1ts'));
    const lists = readFileSync(file, 'utf8').matchAll(/export (type )?\{([^}]*)\}/g);
    const types = Array.from(lists, ([, all, list]) =>
      list.split(',').flatMap((item) => (all || /^\s*type /.test(item) ? (item.match(/\w+\s*$/) ?? []) : [])),
    );
    const values = Object.entries(await import(pathToFileURL(file).href));
    found[entry] = [
      ...values.flatMap(([name, value]) => namesOf(name, value)),
      ...types.flat().map((name) => `type ${name.trim()}`),
    ].sort();
  }
  return found;
}

export const listFlags = (help) =>
  Array.from(help.matchAll(/^ {2}(--[\w-]+(?: <.*?>)?)/gm), ([, flag]) => flag);
