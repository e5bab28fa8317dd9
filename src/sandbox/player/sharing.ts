import type { Sharing } from '../../protocol/experiment.ts';
import { isObject } from '../../state/kinds.ts';
import { keysTo, readParts } from '../../state/parts.ts';
import { formatPath } from '../../state/path.ts';
import { classOf } from '../../state/strict/classes.ts';

const MAX_OBJECTS = 50_000;
const MAX_DEPTH = 12;
const MAX_VIEWS = 500;

/** The bytes of a buffer that a view, or the buffer itself, covers. */
export function extentOf(value: unknown): { buffer: ArrayBufferLike; from: number; to: number } | undefined {
  if (value instanceof ArrayBuffer) return { buffer: value, from: 0, to: value.byteLength };
  if (!ArrayBuffer.isView(value)) return undefined;
  return { buffer: value.buffer, from: value.byteOffset, to: value.byteOffset + value.byteLength };
}

/** What a snapshot does not show: the paths that lead to what a shorter path or a module leads to as well, and classes. */
export function findLayout(
  world: unknown,
  moduleName: (object: object) => string | undefined,
): { sharing: Sharing[]; classes: [string, string][] } {
  const reached = new Map<object, string[]>(isObject(world) ? [[world, []]] : []);
  const views: (NonNullable<ReturnType<typeof extentOf>> & { path: string })[] = [];
  const shared: Sharing[] = [];
  for (const [object, keys] of reached) {
    if (reached.size > MAX_OBJECTS || keys.length > MAX_DEPTH) break;
    const parts = readParts(object, undefined);
    for (const [index, value] of parts.values.entries()) {
      if (!isObject(value)) continue;
      const below = [...keys, ...keysTo(parts, index)];
      const [path, first, name, extent] = [
        formatPath(below),
        reached.get(value),
        moduleName(value),
        extentOf(value),
      ];
      if (name !== undefined) shared.push({ path, how: 'module', first: name });
      else if (first) shared.push({ path, how: 'object', first: formatPath(first) });
      else reached.set(value, below);
      if (!extent || first || views.length === MAX_VIEWS) continue;
      // Views that do not overlap, such as Node's pooled buffers, cannot tell whether they share.
      const other = views.find(
        ({ buffer, from, to }) => buffer === extent.buffer && from < extent.to && extent.from < to,
      );
      if (other) shared.push({ path, how: 'memory', first: other.path });
      views.push({ ...extent, path });
    }
  }
  const classes = [...reached].flatMap(([object, keys]): [string, string][] => {
    const name = classOf(object)?.label?.name;
    return name === undefined ? [] : [[formatPath(keys), name]];
  });
  return { sharing: shared, classes };
}
