import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { foldersUp, manifestIn } from '../../bundle/packages.ts';
import { CONFIG_NAMES } from '../../bundle/vite/find.ts';
import { isFile } from '../paths.ts';

export type TestRunner = 'vitest' | 'jest' | 'node';

/** What `init` sees of a project. */
export interface ProjectSurvey {
  /** The name of its page. */
  readonly page: string | undefined;
  readonly runner: TestRunner;
  /** Whether its `.js` files are ES modules. */
  readonly isModule: boolean;
  /** Of our plugin for vitest. Only a configuration that is not there yet, in the folder itself, is `init`'s to write. */
  readonly plugin:
    | { readonly status: 'present' | 'to-write' }
    | { readonly status: 'missing'; readonly config: string };
}

const PAGE = 'index.html';
const RUNNERS = ['vitest', 'jest'] as const;

/** The nearest package that asks for one decides. Without any, whichever is installed, and else Node's own. */
function findRunner(folders: readonly string[]): TestRunner {
  const declared = folders.flatMap((folder) => {
    const { dependencies, devDependencies } = manifestIn(folder) ?? {};
    return RUNNERS.filter((name) => name in { ...dependencies, ...devDependencies });
  });
  const installed = folders.flatMap((folder) =>
    RUNNERS.filter((name) => existsSync(join(folder, 'node_modules', name))),
  );
  return declared[0] ?? installed[0] ?? 'node';
}

/** vitest takes the nearest configuration, however far above, so a new one would hide that. */
function findPlugin(folders: readonly string[], root: string): ProjectSurvey['plugin'] {
  const config = folders.flatMap((folder) => CONFIG_NAMES.map((name) => join(folder, name))).find(isFile);
  if (config && readFileSync(config, 'utf8').includes('helio-verify/vitest-plugin'))
    return { status: 'present' };
  if (!config && root === folders[0]) return { status: 'to-write' };
  return { status: 'missing', config: config ?? join(root, 'vitest.config.mjs') };
}

export function surveyProject(folder: string): ProjectSurvey {
  const folders = foldersUp(resolve(folder));
  const root = folders.find(manifestIn) ?? resolve(folder);
  return {
    page: isFile(join(folder, PAGE)) ? PAGE : undefined,
    runner: findRunner(folders),
    isModule: manifestIn(root)?.type === 'module',
    plugin: findPlugin(folders, root),
  };
}
