import type { BuildOptions } from 'esbuild';
import { META_ENV, PROCESS } from './modules.ts';
import type { Project } from './project.ts';

/** `child` is one of our own Node processes, and `page` a tab that has a sandbox already. The others are what an engine can run. */
export type Target = 'child' | 'page' | 'node' | 'browser';

export const isInBrowser = (target: Target) => target === 'browser' || target === 'page';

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

/** Code that gives the game the same constants and variables on every engine. A child is started with its own. */
export function environmentCode({ env, metaEnv, vite }: Project, target: Target): string {
  const lines = [`const ${META_ENV} = ${JSON.stringify(metaEnv)};`];
  if (vite) lines.push(`Object.assign(globalThis, ${JSON.stringify(vite.globals)});`);
  if (target !== 'child') lines.push(`const ${PROCESS} = { env: ${JSON.stringify(env)} };`);
  if (target === 'node') {
    lines.push(
      `for (const name of Object.keys(process.env)) if (!(name in ${PROCESS}.env)) delete process.env[name];`,
      `${PROCESS}.env = Object.assign(process.env, ${PROCESS}.env);`,
    );
  }
  return lines.join('\n');
}
