import { dirname, resolve, sep } from 'node:path';
import { currentReads, noteRead } from '../../files/reads.ts';
import { type BuiltPage, fileOf, toId, type ViteSetup } from './program.ts';
import { importVite, noteSettings } from './server.ts';

/**
 * Builds one page in memory, as `vite build` would, but with every function and name left in. Nothing for a page that
 * the project serves as it is: one that is outside its root, public, or built already.
 */
export async function buildInMemory(
  { root: folder, configFile, viteFolder }: ViteSetup,
  file: string,
): Promise<BuiltPage | undefined> {
  const vite = await importVite(viteFolder);
  const config = {
    configFile,
    logLevel: 'silent',
    base: '/',
    ...(!configFile && { root: dirname(file) }),
  } as const;
  const { root, publicDir, build } = await vite.resolveConfig(config, 'build', 'production', 'production');
  const outDir = resolve(folder, root, build.outDir);
  const isIn = (other: string) => other !== '' && file.startsWith(resolve(other) + sep);
  if (!isIn(root) || isIn(publicDir) || isIn(outDir)) return undefined;
  const reads = currentReads();
  const results = await vite.build({
    ...config,
    build: {
      write: false,
      minify: false,
      sourcemap: true,
      target: 'esnext',
      modulePreload: false,
      watch: null,
      rollupOptions: { treeshake: false },
    },
    plugins: [
      {
        name: 'helio-verify:reads',
        enforce: 'pre',
        configResolved: noteSettings,
        load: (id) => noteRead(fileOf(toId(id)) ?? file, reads),
      },
      {
        name: 'helio-verify',
        options: (options) => ({ ...options, input: file }),
        // Rolldown would still remove the code that nothing uses.
        outputOptions: (options) => ({ ...options, minify: false }),
      },
    ],
  });
  const files = [results].flat().flatMap((result) => ('output' in result ? result.output : []));
  return {
    ...{ root: resolve(root), publicDir: publicDir && resolve(publicDir), outDir },
    files: files.map((made) => ({
      name: made.fileName,
      base64: Buffer.from(made.type === 'chunk' ? made.code : made.source).toString('base64'),
    })),
  };
}
