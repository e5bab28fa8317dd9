import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { BuildOptions } from 'esbuild';
import { Malformed } from '../../contract/refusal.ts';
import { POWER_GLOBAL } from '../../protocol/experiment.ts';
import type { Build } from '../../protocol/places.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import type { CodeMap } from '../../verify/reach/code-map.ts';
import { scratchFile } from '../files/scratch.ts';
import { watchDynamicImports } from './dynamic-imports.ts';
import { environmentCode, environmentDefines, isInBrowser, type Target } from './environment.ts';
import { bundle } from './esbuild.ts';
import { gameImports } from './imports.ts';
import { describeBuildFailure, doesNotBuild } from './load-errors.ts';
import { minify } from './minify.ts';
import { CREATE_REQUIRE, gameModules } from './modules.ts';
import { noteLoads } from './note-loads.ts';
import { ownEntries } from './own-entries.ts';
import { bundleProgram } from './own-programs.ts';
import { ownFile, RESOLVE_AS_NODE } from './packages.ts';
import { inProduction, type Project } from './project.ts';
import { STUB_RUNTIME, Stubs } from './stubs.ts';

export interface Variant {
  readonly target: Target;
  readonly probes: readonly ProbeSet[];
  /** Whether each world will evaluate the game and its packages again. */
  readonly isolate: boolean;
  /** Whether the blocks of the user's code get counters. */
  readonly counts?: boolean;
  /** For the `build` check. Its packages are bundled too, as they are in what a game ships. */
  readonly build?: Build | undefined;
}

export interface GameBundle {
  readonly file: string;
  /** For a minified bundle: the bundle to which its source map leads. */
  readonly unminified?: string;
  readonly project: Project;
  /** Whether the game's own modules ask for something that only Vite supplies. */
  readonly usesVite: boolean;
  /** What its counters stand for, if it has any. */
  readonly code?: CodeMap | undefined;
}

/** A bundle could not be given counters. The message says why. */
export class NotCounted extends Error {
  override readonly name = 'NotCounted';
}

/** A game's modules import what it draws and plays. As in a bundler, they get a file's name. */
const ASSETS: BuildOptions['loader'] = {
  '.css': 'empty',
  ...Object.fromEntries(
    'png jpg jpeg gif svg webp mp3 ogg wav glb gltf woff2'.split(' ').map((type) => [`.${type}`, 'file']),
  ),
};

const FAST_CHECK = '__helioFastCheck';
/** Ends the banner, and makes way for the head of the function, so that every line keeps its number. */
const GAME_STARTS = '/* helio-verify: the game */';

/** The copy of fast-check that the simulation itself would import, or else ours. */
function fastCheckFolder(file: string): string {
  try {
    createRequire(file).resolve('fast-check');
    return dirname(file);
  } catch {
    return dirname(ownFile('index.ts'));
  }
}

function resolving({ conditions }: Project, target: Target): BuildOptions {
  if (!isInBrowser(target))
    return { ...RESOLVE_AS_NODE, conditions: [...RESOLVE_AS_NODE.conditions, ...conditions] };
  // With no conditions of our own, esbuild adds `module`.
  const all = ['module', ...conditions];
  return { platform: 'browser', mainFields: ['browser', 'main', 'module'], conditions: all };
}

/** What is evaluated once, in front of the game. */
async function bannerFor(project: Project, { target, isolate }: Variant): Promise<string> {
  const require = `import { createRequire as ${CREATE_REQUIRE} } from 'node:module'; const require = ${CREATE_REQUIRE}(${JSON.stringify(project.file)});`;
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
    !isInBrowser(target) && require,
    // An engine's sandbox is bundled apart, so that the game's `**` is lowered and the sandbox's is not.
    target !== 'child' &&
      target !== 'page' &&
      bundleProgram('sandbox/engines/sandbox.entry.ts', { format: 'iife' }),
    target !== 'child' && isolate && fastCheck(),
  ]);
  return [...parts.filter(Boolean), STUB_RUNTIME, environmentCode(project, target), GAME_STARTS].join('\n');
}

/** Puts the game in a function that evaluates its modules afresh at each call, and gives their exports. */
function asFunction(code: string, target: Target): string {
  const name = target === 'child' ? 'export const importGame' : 'globalThis.helioImportGame';
  const head = `${name} = async function () { let __helioExports;`;
  return `${code.replace(GAME_STARTS, head)}\nreturn __helioExports; };\n`;
}

async function build(project: Project, variant: Variant, treeShaking: boolean) {
  const { file, vite } = project;
  const { target, probes, isolate } = variant;
  const powers = probes.includes('engine');
  // Isolated worlds share no module's variables.
  const variables = probes.includes('modules') && !isolate;
  const inChild = target === 'child';
  const stubs = new Stubs();
  const rules = {
    vite,
    forBrowser: isInBrowser(target),
    bundlesPackages: !inChild || powers || variables || isolate || variant.build !== undefined,
    fastCheck: inChild ? 'node' : isolate ? { variable: `${FAST_CHECK}.namespace` } : undefined,
  } as const;
  let usesVite = false;
  const onViteFeature = () => {
    usesVite = true;
  };
  const outfile = scratchFile('game.mjs');
  await bundle({
    ...resolving(project, target),
    stdin: {
      contents: `import * as __game from ${JSON.stringify(file)};
        __helioExports = { default: Reflect.get(__game, 'default'), ${inChild ? "fastCheck: () => import('fast-check')" : ''} };`,
      resolveDir: fastCheckFolder(file),
    },
    banner: { js: await bannerFor(project, variant) },
    define: environmentDefines(target),
    outfile,
    // Games look classes up by name, and bundling renames them.
    keepNames: !variant.build?.minified,
    // Node and vitest evaluate every import, whatever a package.json says of side effects.
    ignoreAnnotations: true,
    treeShaking,
    loader: ASSETS,
    sourcemap: 'external',
    sourcesContent: false,
    supported: { 'exponent-operator': !powers, 'regexp-set-notation': true },
    plugins: [
      noteLoads(),
      ownEntries,
      gameModules(project, !isInBrowser(target), onViteFeature),
      gameImports(rules, stubs, onViteFeature),
    ],
  }).catch((error) =>
    Promise.reject(error.errors ? new Malformed(doesNotBuild(describeBuildFailure(error))) : error),
  );
  let code = stubs.link(await readFile(outfile, 'utf8'));
  if (inChild) code = await watchDynamicImports(code);
  if (powers) code = code.replace('var __pow = Math.pow;', `var __pow = (a, b) => ${POWER_GLOBAL}(a, b);`);
  if (variables)
    code = (await import('./expose-variables.ts')).exposeVariables(code, pathToFileURL(outfile).href);
  return { code: asFunction(code, target), file: outfile, usesVite };
}

async function minified(bundled: GameBundle): Promise<GameBundle> {
  const { code, map } = minify(await readFile(bundled.file, 'utf8'), {
    sourcemap: 'external',
    sourcefile: pathToFileURL(bundled.file).href,
    sourcesContent: false,
  });
  const file = scratchFile('game.min.mjs');
  await Promise.all([writeFile(file, code), writeFile(`${file}.map`, map)]);
  return { ...bundled, file, unminified: bundled.file };
}

/**
 * Transpiles a simulation once, into a temporary module with a source map beside it. Packages stay outside it,
 * unless it is for another engine, the probes have to reach into them, or each world needs its own copy.
 */
export async function bundleGame(project: Project, variant: Variant): Promise<GameBundle> {
  const bundled = await bundleReadably(variant.build?.production ? inProduction(project) : project, variant);
  return variant.build?.minified ? minified(bundled) : bundled;
}

async function bundleReadably(project: Project, variant: Variant): Promise<GameBundle> {
  const building = build(project, variant, true);
  if (variant.probes.includes('code')) {
    const built = await building;
    const { code, map } = await (await import('./coverage/count-blocks.ts')).instrumentBundle(built, true);
    await writeFile(built.file, code);
    return { file: built.file, project, usesVite: built.usesVite, code: map };
  }
  // A function that nothing calls has to be listed as one that never ran.
  const unshaken = variant.counts ? build(project, { ...variant, isolate: false }, false) : undefined;
  const [counting] = await Promise.all([
    unshaken && import('./coverage/count-blocks.ts'),
    Promise.allSettled([building, unshaken]),
  ]);
  const built = await building;
  const counted =
    unshaken &&
    (await counting
      ?.countBlocks(built, unshaken)
      .catch((error) => Promise.reject(new NotCounted(error.message))));
  await writeFile(built.file, counted?.code ?? built.code);
  return { file: built.file, project, usesVite: built.usesVite, code: counted?.map };
}
