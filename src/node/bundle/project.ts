import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Malformed } from '../../contract/refusal.ts';
import { conditionsOfNodeOptions, foldersUp } from './packages.ts';
import type { ViteProgram } from './vite/program.ts';

/** All that decides which program a simulation's module stands for. It is the same for every bundle. */
export interface Project {
  /** The simulation's module, as an absolute path. */
  readonly file: string;
  /** The game's `process.env`. */
  readonly env: NodeJS.ProcessEnv;
  /** The game's `import.meta.env`. */
  readonly metaEnv: Readonly<Record<string, unknown>>;
  /** Export conditions besides the platform's own. */
  readonly conditions: readonly string[];
  readonly vite?: ViteProgram;
}

/** Many games are built with Vite, and read these. */
const META_ENV = { MODE: 'test', DEV: true, PROD: false, SSR: false, BASE_URL: '/' };

/** Node reads these certificates at every start, which doubles its time, and a simulation has no use for them. */
const LEFT_OUT = { NODE_EXTRA_CA_CERTS: undefined };

async function customConditions(file: string): Promise<string[]> {
  const tsconfig = foldersUp(dirname(file))
    .map((folder) => join(folder, 'tsconfig.json'))
    .find(existsSync);
  if (!tsconfig || !/"(customConditions|extends)"/.test(readFileSync(tsconfig, 'utf8'))) return [];
  const { parseTsconfig } = await import('get-tsconfig');
  try {
    return parseTsconfig(tsconfig).compilerOptions?.customConditions ?? [];
  } catch (error) {
    throw new Malformed(
      `${tsconfig} cannot be read: ${(error as Error).message} Correct it, or install the package that it extends`,
    );
  }
}

export async function plainProject(file: string): Promise<Project> {
  const exposed = Object.entries(process.env).filter(([name]) => name.startsWith('VITE_'));
  return {
    file,
    env: { ...process.env, ...LEFT_OUT },
    metaEnv: { ...Object.fromEntries(exposed), ...META_ENV },
    conditions: [...(await customConditions(file)), ...conditionsOfNodeOptions()],
  };
}

export function viteProject(file: string, vite: ViteProgram): Project {
  return {
    file,
    env: { ...vite.env, ...LEFT_OUT },
    metaEnv: { ...META_ENV, ...vite.metaEnv },
    conditions: vite.conditions,
    vite,
  };
}

/** The same program with the environment and the export conditions of a build for production. */
export function inProduction(project: Project): Project {
  return {
    ...project,
    env: { ...project.env, NODE_ENV: 'production' },
    metaEnv: { ...project.metaEnv, MODE: 'production', DEV: false, PROD: true },
    conditions: [...project.conditions.filter((name) => name !== 'development'), 'production'],
  };
}
