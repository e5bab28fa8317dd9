import type { BuildOptions, BuildResult, TransformOptions } from 'esbuild';

const SERVICE_ENDED = /^The service (was stopped|is no longer running)/;

/** Not at the top: esbuild throws when it is imported under jsdom, where a test file imports this by way of our vitest lines. */
const loadEsbuild = () => import('esbuild');

async function buildOnce(options: BuildOptions): Promise<BuildResult> {
  return (await loadEsbuild()).build({
    bundle: true,
    format: 'esm',
    // What is newer than this, such as decorators and `using`, Node 20 cannot run.
    target: 'es2022',
    logLevel: 'silent',
    write: false,
    ...options,
  });
}

/** The one call of esbuild's bundler. */
export async function build(options: BuildOptions): Promise<BuildResult> {
  try {
    return await buildOnce(options);
  } catch (error) {
    if (!SERVICE_ENDED.test((error as Error).message)) throw error;
    // Ctrl-C reaches esbuild's process too, and the HTML report is bundled after that. Stopping lets another start.
    await (await loadEsbuild()).stop();
    return buildOnce(options);
  }
}

/** Gives the code. */
export async function bundle(options: BuildOptions): Promise<string> {
  return (await build(options)).outputFiles?.[0]?.text ?? '';
}

/** For code that is ready to run. Only with a `format` are the names of its top level changed too. */
export async function minify(
  code: string,
  options: TransformOptions,
): Promise<{ code: string; map: string }> {
  return (await loadEsbuild()).transform(code, { minify: true, logLevel: 'silent', ...options });
}
