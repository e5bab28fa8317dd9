import { writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import { CODE_GLOBALS, HITS, MARK_GLOBAL } from '../../protocol/counters.ts';
import { POWER_GLOBAL } from '../../protocol/experiment.ts';
import type { CodeMap } from '../../verify/reach/code-map.ts';
import { scratchFile } from '../files/scratch.ts';
import type { FindFunction } from '../files/source-lines.ts';
import {
  bundleModules,
  countsOf,
  FAST_CHECK,
  fastCheckFolder,
  type ReadGame,
  resolving,
  type Variant,
} from './bundle-modules.ts';
import { environmentCode, environmentConstants, isInBrowser } from './environment.ts';
import { bundle, minify } from './esbuild.ts';
import { findFunction } from './game-code.ts';
import { bundleProgram } from './own-programs.ts';
import type { Project } from './project.ts';
import { STUB_RUNTIME, withHelper } from './stubs.ts';

export interface GameBundle {
  readonly file: string;
  readonly project: Project;
  readonly findFunction: FindFunction;
  /** Looking for fields under symbols more than doubles a digest's cost, so only the user's own code can ask for it. */
  readonly makesSymbols: boolean;
  /** For a minified bundle: the bundle to which its source map leads. */
  readonly unminified?: string;
  /** What its counters stand for, if it has any. */
  readonly code?: CodeMap | undefined;
}

export const makesSymbols = (code: string) => /\bSymbol(\.for)?\(/.test(code);

/** What is evaluated once, before the game. */
async function sandboxFor(project: Project, { target, isolate }: Variant): Promise<string> {
  const fastCheck = () =>
    bundle({
      ...resolving(project, target),
      stdin: {
        contents: "import * as namespace from 'fast-check'; export { namespace };",
        resolveDir: fastCheckFolder(project.file),
      },
      format: 'iife',
      globalName: FAST_CHECK,
    });
  const parts = await Promise.all([
    // An engine's sandbox is bundled apart, so that the game's `**` is lowered and the sandbox's is not.
    target !== 'child' &&
      target !== 'page' &&
      bundleProgram('sandbox/engines/sandbox.entry.ts', { format: 'iife' }),
    target !== 'child' && isolate && fastCheck(),
  ]);
  return parts.filter(Boolean).join('\n');
}

const COUNTER = new RegExp(String.raw`${HITS}\[(\w+)\]`, 'g');

/** Marks the blocks that tree shaking has left out of a bundle. */
function withUnused(map: CodeMap, bundled: string): CodeMap {
  const used = new Set(Array.from(bundled.matchAll(COUNTER), ([, block]) => Number(block)));
  return {
    ...map,
    blocks: map.blocks.map((block, id) => (used.has(id) ? block : { ...block, unused: true })),
    nameReads: map.nameReads?.filter(({ block }) => used.has(block)),
  };
}

async function minified(bundled: GameBundle, text: string): Promise<GameBundle> {
  const sourcefile = pathToFileURL(bundled.file).href;
  const { code, map } = await minify(text, { sourcemap: 'external', sourcefile, sourcesContent: false });
  const file = scratchFile('game.min.mjs');
  await Promise.all([writeFile(file, code), writeFile(`${file}.map`, map)]);
  return { ...bundled, file, unminified: bundled.file };
}

/**
 * Transpiles a simulation once, into a temporary module with a source map beside it. Packages stay outside it,
 * unless it is for another engine, the probes have to reach into them, or each world needs its own copy.
 */
export async function bundleGame(game: ReadGame, variant: Variant): Promise<GameBundle> {
  const { project, scripts, instrumenter } = game;
  const { target } = variant;
  const counts = countsOf(variant);
  const [{ file, text, map, sloppy }, sandbox] = await Promise.all([
    bundleModules(game, variant),
    sandboxFor(project, variant),
  ]);
  const constants = {
    ...environmentConstants(project, target),
    ...(counts === 'probes' && { [HITS]: CODE_GLOBALS.blocks }),
    // The buffer is shared with the watchdog, which outlasts a hang.
    ...(counts === 'reach' && {
      [HITS]: `new Uint8Array(new SharedArrayBuffer(${instrumenter.map.blocks.length}))`,
      [MARK_GLOBAL]: `globalThis.${MARK_GLOBAL} ?? (() => [])`,
    }),
  };
  const watchPowers = (code: string) => withHelper(code, '__pow', `(a, b) => ${POWER_GLOBAL}(a, b)`);
  const head = [
    watchPowers(text),
    sandbox,
    ...Object.entries(constants).map(([name, value]) => `const ${name} = ${value};`),
    // V8 stores more slowly through an exported variable.
    counts === 'reach' ? `export const getHits = () => ${HITS};` : '',
    STUB_RUNTIME,
    environmentCode(project, target),
  ].join('\n');
  const url = isInBrowser(target) ? undefined : pathToFileURL(file).href;
  const linked = sloppy.link(Object.keys(constants), url, head.split('\n').length + 1, watchPowers);
  const sections = [`{"offset":{"line":0,"column":0},"map":${map}}`, ...linked.sections];
  const code = `${head}\n${linked.code}\n`;
  await Promise.all([
    writeFile(file, code),
    writeFile(`${file}.map`, `{"version":3,"sections":[${sections.join()}]}`),
  ]);
  const bundled = {
    file,
    project,
    findFunction: findFunction.bind(null, scripts),
    makesSymbols: scripts.some((script) => makesSymbols(script.code)),
    code: counts && withUnused(instrumenter.map, code),
  };
  return variant.build?.minified ? minified(bundled, code) : bundled;
}
