import type { BuildOptions } from 'esbuild';

const SERVICE_ENDED = /^The service (was stopped|is no longer running)/;

/** Not at the top: esbuild throws when it is imported under jsdom, where a test file imports this by way of our vitest lines. */
const loadEsbuild = () => import('esbuild');

async function buildOnce(options: BuildOptions): Promise<string> {
  const { build } = await loadEsbuild();
  const { outputFiles } = await build({
    bundle: true,
    format: 'esm',
    // What is newer than this, such as decorators and `using`, Node 20 cannot run.
    target: 'es2022',
    logLevel: 'silent',
    write: options.outfile !== undefined,
    ...options,
  });
  return outputFiles?.[0]?.text ?? '';
}

/** The one call of esbuild's bundler. Gives the code, unless `options.outfile` says where to write it. */
export async function bundle(options: BuildOptions): Promise<string> {
  try {
    return await buildOnce(options);
  } catch (error) {
    if (!SERVICE_ENDED.test((error as Error).message)) throw error;
    // Ctrl-C reaches esbuild's process too, and the HTML report is bundled after that. Stopping lets another start.
    await (await loadEsbuild()).stop();
    return buildOnce(options);
  }
}
