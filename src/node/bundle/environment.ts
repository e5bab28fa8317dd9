import type { BuildOptions } from 'esbuild';
import { BUNDLE_NAMES } from '../../instrument/module-names.ts';
import type { Project } from './project.ts';

/** `child` is one of our own Node processes, and `page` a tab that has a sandbox already. The others are what an engine can run. */
export type Target = 'child' | 'page' | 'node' | 'browser';

export const isInBrowser = (target: Target) => target === 'browser' || target === 'page';

/** What the modules of a bundle share as `import.meta.env`. */
export const META_ENV = '__helioMetaEnv';

/** A function from a specifier and a module's URL to the URL that it means there. */
export const RESOLVE = '__helioResolve';

const PROCESS = BUNDLE_NAMES.process;

/** Left alone, esbuild sets `NODE_ENV` in a browser's bundle, and Bun sets it in any code that it runs. */
export function environmentDefines(target: Target): NonNullable<BuildOptions['define']> {
  if (target === 'child') return {};
  const names = ['process.env', 'globalThis.process.env'];
  return Object.fromEntries(
    names.flatMap((name) => [
      [name, `${PROCESS}.env`],
      [`${name}.NODE_ENV`, `${PROCESS}.env.NODE_ENV`],
    ]),
  );
}

/** The constants that a bundle declares for its modules, each with the code of its value. A child is started with its own `env`. */
export function environmentConstants({ env, metaEnv }: Project, target: Target): Record<string, string> {
  const inNode = {
    [RESOLVE]: '(specifier, url) => import.meta.resolve(specifier, url)',
    [BUNDLE_NAMES.import]: `(url) => async (specifier, options) => import(${RESOLVE}(String(specifier), url), options)`,
    [BUNDLE_NAMES.require]: "(await import('node:module')).createRequire",
  };
  return {
    [META_ENV]: JSON.stringify(metaEnv),
    ...(isInBrowser(target) ? { [RESOLVE]: '(specifier, url) => new URL(specifier, url).href' } : inNode),
    ...(target !== 'child' && { [PROCESS]: `{ env: ${JSON.stringify(env)} }` }),
  };
}

/** With those, it gives the game the same constants and variables on every engine. */
export function environmentCode({ file, vite }: Project, target: Target): string {
  const lines = vite ? [`Object.assign(globalThis, ${JSON.stringify(vite.globals)});`] : [];
  if (!isInBrowser(target)) lines.push(`const require = ${BUNDLE_NAMES.require}(${JSON.stringify(file)});`);
  if (target === 'node') {
    lines.push(
      `for (const name of Object.keys(process.env)) if (!(name in ${PROCESS}.env)) delete process.env[name];`,
      `${PROCESS}.env = Object.assign(process.env, ${PROCESS}.env);`,
    );
  }
  return lines.join('\n');
}
