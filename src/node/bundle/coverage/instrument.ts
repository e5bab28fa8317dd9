import { resolve } from 'node:path';
import type { AnyNode } from 'acorn';
import { CODE_GLOBALS, COUNTER_MARK, HITS, MARK_GLOBAL } from '../../../protocol/counters.ts';
import type { CodeMap } from '../../../verify/reach/code-map.ts';
import { type Insertion, insertAll, parseModule } from '../insertions.ts';
import { BlockFinder } from './blocks.ts';
import { type FindOrigin, isFile, isUsersCode } from './origins.ts';
import { SourceFinder } from './sources.ts';

/** The comment that esbuild puts above each module. */
const MODULE_HEADER = /(?<=\n\n)\/\/ (.+)\n/g;

/** Turns the modules of packages into comments of the same length, since parsing them could take seconds. */
function blankPackages(code: string): string {
  let blanked = '';
  let skips = false;
  for (const { index, 1: path = '' } of code.matchAll(MODULE_HEADER)) {
    const exists = isFile(path);
    if (!exists && !/^(<stdin>$|[\w-]+:\S)|\/<stdin>$/.test(path)) continue;
    blanked += skips ? `/*${' '.repeat(index - blanked.length - 4)}*/` : code.slice(blanked.length, index);
    skips = exists && !isUsersCode(resolve(path));
  }
  return blanked + code.slice(blanked.length);
}

/** For the calls among these that have no arguments. */
function markCalls(code: string, nodes: readonly AnyNode[]): Insertion[] {
  const calls = nodes.filter((node) => 'callee' in node && code.startsWith('()', node.end - 2));
  let [line, counted] = [1, 0];
  return calls
    .map(({ end }) => end - 1)
    .sort((a, b) => a - b)
    .map((offset, index) => {
      line += code.slice(counted, offset).split('\n').length - 1;
      counted = offset;
      return { offset, text: `${COUNTER_MARK}...${MARK_GLOBAL}(${index + 1},${line})` };
    });
}

/**
 * Gives each block of the user's code a counter, and makes the bundle export `getHits`. Lines keep their numbers,
 * and `withoutCounters` undoes every insertion. With `forProbes`, blocks and writes are reported to the `code` probes instead.
 */
export function instrument(
  code: string,
  findOrigin: FindOrigin,
  forProbes = false,
): { code: string; map: CodeMap } {
  for (const reserved of [COUNTER_MARK, HITS])
    if (code.includes(reserved)) throw new Error(`the code contains \`${reserved}\``);
  const sources = new SourceFinder();
  const finder = new BlockFinder(code, findOrigin, sources, forProbes);
  finder.walk(parseModule(blankPackages(code)));
  const { blocks, statements } = finder;
  const found = sources.list(findOrigin);
  const calls = found.filter(
    ({ source }) => source.kind === 'ambient-random' || source.kind === 'wall-clock',
  );
  const marks = forProbes
    ? []
    : markCalls(
        code,
        calls.map(({ node }) => node),
      );
  const insertions = [...finder.insertions, ...marks];
  // V8 stores more slowly through an exported variable, and into a small array that has no buffer yet.
  const array = `const ${HITS} = new Uint8Array(new ArrayBuffer(${blocks.length})); export const getHits = () => ${HITS}; const ${MARK_GLOBAL} = globalThis.${MARK_GLOBAL} ?? (() => []);`;
  return {
    code: `${insertAll(code, insertions)}\n${forProbes ? `const ${HITS} = ${CODE_GLOBALS.blocks};` : array}\n`,
    map: { blocks, statements, sources: found.map(({ source }) => source) },
  };
}
