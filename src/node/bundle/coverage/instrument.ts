import { resolve } from 'node:path';
import type { AnyNode, Program } from 'acorn';
import { CODE_GLOBALS, COUNTER_MARK, HITS, MARK_GLOBAL } from '../../../protocol/counters.ts';
import type {
  Block,
  CodeMap,
  CodeSource,
  CodeStatement,
  HiddenWrite,
} from '../../../verify/reach/code-map.ts';
import { type Insertion, insertAll, parseModule } from '../insertions.ts';
import { BlockFinder } from './blocks.ts';
import type { SharedAliases } from './global-paths.ts';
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

/** For the calls among these that have no arguments. Their numbers come after `taken`. */
function markCalls(code: string, nodes: readonly AnyNode[], taken: number): Insertion[] {
  const calls = nodes.filter((node) => 'callee' in node && code.startsWith('()', node.end - 2));
  let [line, counted] = [1, 0];
  return calls
    .map(({ end }) => end - 1)
    .sort((a, b) => a - b)
    .map((offset, index) => {
      line += code.slice(counted, offset).split('\n').length - 1;
      counted = offset;
      return { offset, text: `${COUNTER_MARK}...${MARK_GLOBAL}(${taken + index + 1},${line})` };
    });
}

/** Finds where the counters go in one script or several, whose blocks are numbered together. */
export class ScriptInstrumenter {
  readonly map = {
    blocks: [] as Block[],
    statements: [] as CodeStatement[],
    sources: [] as CodeSource[],
    nameReads: [] as CodeStatement[],
    hiddenWrites: [] as HiddenWrite[],
  };
  private readonly forProbes: boolean;
  private readonly shared: SharedAliases | undefined;

  constructor(forProbes: boolean, shared?: SharedAliases) {
    this.shared = shared;
    this.forProbes = forProbes;
  }

  add(code: string, program: Program, findOrigin: FindOrigin): Insertion[] {
    const { map, forProbes } = this;
    const sources = new SourceFinder(this.shared);
    const finder = new BlockFinder(code, findOrigin, sources, forProbes, map);
    finder.walk(program);
    const found = sources.list(findOrigin);
    const calls = found.flatMap(({ source: { kind }, node }) =>
      kind === 'ambient-random' || kind === 'wall-clock' ? node : [],
    );
    const marks = forProbes ? [] : markCalls(code, calls, map.sources.length);
    for (const { source } of found) map.sources.push(source);
    for (const read of finder.nameReads.list(findOrigin)) map.nameReads.push(read);
    for (const write of finder.hiddenWrites.list(findOrigin)) map.hiddenWrites.push(write);
    return [...finder.insertions, ...marks];
  }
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
  const instrumenter = new ScriptInstrumenter(forProbes);
  const insertions = instrumenter.add(code, parseModule(blankPackages(code)), findOrigin);
  const { map } = instrumenter;
  // V8 stores more slowly through an exported variable. The buffer is shared with the watchdog, which outlasts a hang.
  const array = `const ${HITS} = new Uint8Array(new SharedArrayBuffer(${map.blocks.length})); export const getHits = () => ${HITS}; const ${MARK_GLOBAL} = globalThis.${MARK_GLOBAL} ?? (() => []);`;
  return {
    code: `${insertAll(code, insertions)}\n${forProbes ? `const ${HITS} = ${CODE_GLOBALS.blocks};` : array}\n`,
    map,
  };
}
