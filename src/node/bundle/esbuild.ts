import { type BuildOptions, build } from 'esbuild';

/** The one call of esbuild's bundler. Gives the code, unless `options.outfile` says where to write it. */
export async function bundle(options: BuildOptions): Promise<string> {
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
