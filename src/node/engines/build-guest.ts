import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

/** The text of one of our own scripts, bundled for an engine that has no Node API and no files. */
export async function buildGuest(entry: URL): Promise<string> {
  const source = fileURLToPath(entry);
  const { outputFiles } = await build({
    entryPoints: [existsSync(source) ? source : source.replace(/\.ts$/, '.js')],
    bundle: true,
    format: 'esm',
    target: 'es2022',
    write: false,
    logLevel: 'silent',
  });
  return outputFiles.map((file) => file.text).join('');
}
