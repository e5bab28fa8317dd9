import { resolve } from 'node:path';
import type { ViteSetup } from './program.ts';
import { importVite, loadConfig, splitDefine, testMode } from './server.ts';

/** What vitest and Jest set for every test. */
const OF_RUNNERS = /^(VITEST(_\w+)?|JEST_WORKER_ID|TEST|MODE|DEV|PROD|SSR|BASE_URL)$/;

/**
 * Takes out of `process.env` what a test runner has put there, so that a page is built as it is from a shell. Vite
 * would prefer such a variable to `.env.production`. `setup` has the configuration of the tests.
 */
export async function leaveTestEnvironment(setup: ViteSetup, file: string): Promise<void> {
  const { env } = process;
  if (env.VITEST) {
    const vite = await importVite(setup.viteFolder);
    const config = await loadConfig(vite, setup, file, testMode());
    const envDir = resolve(setup.root, config.test?.root ?? config.root ?? '', config.envDir || '');
    // `loadEnv` also gives what is set already.
    process.env = {};
    const fromFiles = vite.loadEnv(testMode(), envDir, config.envPrefix);
    process.env = env;
    const forTests = { ...fromFiles, ...splitDefine(config.define).env, ...config.test?.env };
    for (const [name, value] of Object.entries(forTests)) if (env[name] === String(value)) delete env[name];
  }
  if (env.VITEST || env.JEST_WORKER_ID)
    for (const name of Object.keys(env)) if (OF_RUNNERS.test(name)) delete env[name];
  if (env.NODE_ENV === 'test') delete env.NODE_ENV;
}
