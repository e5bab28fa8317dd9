import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import type { BuildOptions } from 'esbuild';
import { Malformed } from '../../contract/refusal.ts';
import { Instrumenter } from '../../instrument/instrumenter.ts';
import type { ParsedScript } from '../../instrument/script.ts';
import type { Build } from '../../protocol/places.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { scratchFile } from '../files/scratch.ts';
import { keepDeadZones } from './dead-zones.ts';
import { environmentDefines, isInBrowser, type Target } from './environment.ts';
import { build } from './esbuild.ts';
import { GameCode } from './game-code.ts';
import { gameImports } from './imports.ts';
import { describeBuildFailure, doesNotBuild } from './load-errors.ts';
import { gameModules } from './modules.ts';
import { noteLoads } from './note-loads.ts';
import { ownEntries } from './own-entries.ts';
import { ownFile, RESOLVE_AS_NODE } from './packages.ts';
import type { Project } from './project.ts';
import { SloppyScripts } from './sloppy-scripts.ts';
import { Stubs } from './stubs.ts';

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

/** A game's own modules, parsed and numbered. */
export interface ReadGame {
  readonly project: Project;
  readonly code: GameCode;
  readonly scripts: readonly ParsedScript[];
  readonly instrumenter: Instrumenter;
  /** Whether they ask for something that only Vite supplies. */
  readonly usesVite: boolean;
}

/** A game's modules import what it draws and plays. As in a bundler, they get a file's name. */
const ASSETS: BuildOptions['loader'] = {
  '.css': 'empty',
  ...Object.fromEntries(
    'png jpg jpeg gif svg webp mp3 ogg wav glb gltf woff2'.split(' ').map((type) => [`.${type}`, 'file']),
  ),
};

export const FAST_CHECK = '__helioFastCheck';

/** The copy of fast-check that the simulation itself would import, or else ours. */
export function fastCheckFolder(file: string): string {
  try {
    createRequire(file).resolve('fast-check');
    return dirname(file);
  } catch {
    return dirname(ownFile('index.ts'));
  }
}

export function resolving({ conditions }: Project, target: Target): BuildOptions {
  if (!isInBrowser(target))
    return { ...RESOLVE_AS_NODE, conditions: [...RESOLVE_AS_NODE.conditions, ...conditions] };
  // With no conditions of our own, esbuild adds `module`.
  const all = ['module', ...conditions];
  return { platform: 'browser', mainFields: ['browser', 'main', 'module'], conditions: all };
}

export const countsOf = ({ probes, counts }: Variant) =>
  probes.includes('code') ? 'probes' : counts ? 'reach' : undefined;

/** Without an instrumenter, it only reads the modules. */
export async function bundleModules(
  { project, code, instrumenter, scripts }: Pick<ReadGame, 'project' | 'code'> & Partial<ReadGame>,
  variant: Variant,
) {
  const { file, vite } = project;
  const { target, probes, isolate } = variant;
  const powers = probes.includes('engine');
  // Isolated worlds share no module's variables, but a save may leave out their own.
  const shared = probes.includes('modules') && !isolate ? 'all' : undefined;
  const variables = probes.includes('own-state') ? 'own-state' : shared;
  const [inChild, forBrowser, isMinified] = [
    target === 'child',
    isInBrowser(target),
    variant.build?.minified,
  ];
  const compiling = {
    define: environmentDefines(target),
    outfile: scratchFile('game.mjs'),
    // Games look classes up by name, and bundling renames them.
    keepNames: !isMinified,
    sourcemap: instrumenter && 'external',
    sourcesContent: false,
    supported: { 'exponent-operator': !powers, 'regexp-set-notation': true },
  } satisfies BuildOptions;
  const [stubs, sloppy] = [new Stubs(), new SloppyScripts({ ...compiling, minify: isMinified })];
  const imports = {
    ...{ vite, forBrowser },
    bundlesPackages: !inChild || powers || variables === 'all' || isolate || variant.build !== undefined,
    fastCheck: inChild ? 'node' : isolate ? { variable: `${FAST_CHECK}.namespace` } : undefined,
  } as const;
  const instrumenting = {
    counts: countsOf(variant),
    variables,
    watchesImports: inChild,
    isMinified,
  } as const;
  let usesVite = false;
  const onViteFeature = () => {
    usesVite = true;
  };
  const { outputFiles = [] } = await build({
    ...resolving(project, target),
    ...compiling,
    stdin: {
      contents: `import * as __game from ${JSON.stringify(file)};
__helioExports = { default: Reflect.get(__game, 'default'), ${inChild ? "fastCheck: () => import('fast-check')" : ''} };`,
      resolveDir: fastCheckFolder(file),
    },
    // The function evaluates the game's modules afresh at each call, and gives their exports.
    banner: {
      js: `${inChild ? 'export const importGame' : 'globalThis.helioImportGame'} = async function () { let __helioExports;`,
    },
    footer: { js: 'return __helioExports; };' },
    // Node and vitest evaluate every import, whatever a package.json says of side effects.
    ignoreAnnotations: true,
    loader: ASSETS,
    plugins: [
      noteLoads(),
      ownEntries,
      gameModules(
        project,
        { code, instrumenter, sloppy, inNode: !forBrowser, ...instrumenting },
        onViteFeature,
      ),
      gameImports(imports, stubs, onViteFeature),
    ],
  }).catch((error) =>
    Promise.reject(error.errors ? new Malformed(doesNotBuild(describeBuildFailure(error))) : error),
  );
  const output = (path: string) => outputFiles.find((one) => one.path === path)?.text ?? '';
  const { outfile } = compiling;
  const [text, map] = [output(outfile), output(`${outfile}.map`)];
  return {
    file: outfile,
    text: stubs.link(scripts ? keepDeadZones(text, map, outfile, scripts) : text),
    map,
    sloppy,
    usesVite,
  };
}

/** Finds the game's modules. Their blocks are numbered only then, so that the numbers are the same in every run. */
export async function readGame(project: Project, build?: Build): Promise<ReadGame> {
  const code = new GameCode(project, !build?.minified);
  const { usesVite } = await bundleModules(
    { project, code },
    { target: 'child', probes: [], isolate: false },
  );
  const scripts = await code.ownScripts();
  return { project, code, scripts, instrumenter: new Instrumenter(scripts), usesVite };
}
