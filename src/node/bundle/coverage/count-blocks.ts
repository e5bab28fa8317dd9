import { readFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { TraceMap } from '@jridgewell/trace-mapping';
import type { Block, CodeMap, CodeStatement } from '../../../verify/reach/code-map.ts';
import { instrument } from './instrument.ts';
import { originsIn } from './origins.ts';

/** A bundle's code, and the file beside which its source map lies. */
export interface BuiltCode {
  readonly code: string;
  readonly file: string;
}

export async function instrumentBundle({ code, file }: BuiltCode, forProbes = false) {
  const map = new TraceMap(await readFile(`${file}.map`, 'utf8'), pathToFileURL(file).href);
  return instrument(code, originsIn(code, map), forProbes);
}

/** Adds the functions of `whole` that tree shaking has left out of `used`, with all that is in them. */
function withUnused(used: CodeMap, whole: CodeMap): CodeMap {
  const keyOf = ({ file, line, kind, name }: Block) => JSON.stringify([file, line, kind, name]);
  const known = new Set(used.blocks.map(keyOf));
  const blocks = [...used.blocks];
  const ids = new Map<number | undefined, number>();
  for (const [id, block] of whole.blocks.entries()) {
    const parent = ids.get(block.parent);
    // Other code that is left out would have run, such as a constant, or an enum whose values were inlined.
    const isUnused = (block.kind === 'function' || block.kind === 'value') && !known.has(keyOf(block));
    if (isUnused || parent !== undefined) ids.set(id, blocks.push({ ...block, parent, unused: true }) - 1);
  }
  const inUnused = <Item extends CodeStatement>(items: readonly Item[]) =>
    items.flatMap((item) => (ids.has(item.block) ? { ...item, block: ids.get(item.block) as number } : []));
  return {
    ...used,
    blocks,
    statements: [...used.statements, ...inUnused(whole.statements)],
    sources: [...used.sources, ...inUnused(whole.sources)],
  };
}

/**
 * Instruments a bundle. `unshaken` is the same without tree shaking, and is only read: in such a bundle
 * esbuild evaluates imports in another order.
 */
export async function countBlocks(
  bundle: BuiltCode,
  unshaken: Promise<BuiltCode>,
): Promise<{ code: string; map: CodeMap }> {
  const { code, map } = await instrumentBundle(bundle);
  return { code, map: withUnused(map, (await instrumentBundle(await unshaken)).map) };
}
