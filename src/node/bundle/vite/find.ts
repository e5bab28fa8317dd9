import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join, resolve } from 'node:path';
import { Malformed, Refusal } from '../../../contract/refusal.ts';
import { shownPath } from '../../files/source-lines.ts';
import { foldersUp, manifestIn } from '../packages.ts';
import { onlyNamesOurPlugin } from './own-config.ts';
import type { ViteSetup } from './program.ts';

/** In the order in which vitest looks for them. */
export const CONFIG_NAMES = ['vitest', 'vite'].flatMap((tool) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`),
);

/** The folders whose configuration can be a simulation's: up to its package, and then the packages around that. */
function projectFolders(file: string): string[] {
  const folders: string[] = [];
  let leftPackage = false;
  for (const folder of foldersUp(dirname(file))) {
    const manifest = manifestIn(folder);
    // Our own configuration only leads our fixtures to our entry points, which every bundle does anyway.
    if (basename(folder) === 'node_modules' || manifest?.name === 'helio-verify') break;
    if (manifest || !leftPackage) folders.push(folder);
    if (existsSync(join(folder, '.git'))) break;
    leftPackage ||= manifest !== undefined;
  }
  return folders;
}

export function findPackage(name: string, from: string): string | undefined {
  try {
    return dirname(createRequire(join(from, 'package.json')).resolve(`${name}/package.json`));
  } catch {
    return undefined;
  }
}

/** A strict package manager shows Vite to vitest alone, unless the project depends on it too. */
function findViteFolder(root: string): string | undefined {
  const vitest = findPackage('vitest', root);
  return findPackage('vite', root) ?? (vitest && findPackage('vite', vitest));
}

/** Vite 5 is the first that is a module, with the hooks that we need. */
const OLDEST_VITE = 5;

function withVite(root: string, configFile: string | false, viteFolder: string): ViteSetup {
  const version = String(manifestIn(viteFolder)?.version);
  if (!(Number.parseInt(version, 10) < OLDEST_VITE)) return { root, configFile, viteFolder };
  throw new Malformed(
    `its project has Vite ${version}, and helio-verify needs ${OLDEST_VITE} or later; run \`npm install --save-dev vite@latest\`, or run \`vite build --sourcemap\` and check the page that it writes with HELIO_VITE_CONFIG=none`,
  );
}

function findConfig(file: string, names: readonly string[]): string | undefined {
  const chosen = process.env.HELIO_VITE_CONFIG;
  if (chosen === 'none') return undefined;
  if (chosen && !existsSync(chosen))
    throw new Refusal(`HELIO_VITE_CONFIG names ${chosen}, which does not exist. Give a file, or "none".`);
  if (chosen) return resolve(chosen);
  return projectFolders(file)
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find(existsSync);
}

/** The nearest configuration at or above the simulation. Where the command is run does not matter. */
export function findConfiguredVite(file: string, names = CONFIG_NAMES): ViteSetup | undefined {
  const configFile = findConfig(file, names);
  if (!configFile || onlyNamesOurPlugin(configFile)) return undefined;
  const root = dirname(configFile);
  const viteFolder = findViteFolder(root) ?? findViteFolder(dirname(file));
  if (viteFolder) return withVite(root, configFile, viteFolder);
  throw new Malformed(
    `${shownPath(configFile)} says how to load it, but Vite is not installed; run \`npm install --save-dev vite\`, or set HELIO_VITE_CONFIG=none to do without that file`,
  );
}

/** For a game that uses Vite's features and needs no configuration for them. */
export function findUnconfiguredVite(file: string): ViteSetup | undefined {
  if (process.env.HELIO_VITE_CONFIG === 'none') return undefined;
  const root = projectFolders(file).find(manifestIn) ?? dirname(file);
  const viteFolder = findViteFolder(root);
  return viteFolder ? withVite(root, false, viteFolder) : undefined;
}

/** For a page: the nearest configuration that is not only vitest's, or else the Vite that its package asks for. */
export function findViteOfPage(file: string): ViteSetup | undefined {
  if (process.env.HELIO_VITE_CONFIG) return findConfiguredVite(file);
  const configured = findConfiguredVite(
    file,
    CONFIG_NAMES.filter((name) => name.startsWith('vite.')),
  );
  const { dependencies, devDependencies } = projectFolders(file).map(manifestIn).find(Boolean) ?? {};
  return (
    configured ?? ({ ...dependencies, ...devDependencies }.vite ? findUnconfiguredVite(file) : undefined)
  );
}
