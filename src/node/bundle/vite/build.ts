import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type * as Vite from 'vite';
import { currentReads, noteRead } from '../../files/reads.ts';
import { type Overlay, statsOf } from './overlay/overlay.ts';
import { overlayPlugins } from './overlay/plugin.ts';
import { type BuiltPage, fileOf, toId, type ViteSetup } from './program.ts';
import { findCopiers, type ReleaseSteps } from './release-steps.ts';
import { importVite, noteSettings } from './server.ts';

/** Has the build written to `stored`, with source maps as if that were `outDir`. */
function writingTo(stored: string, outDir: string, steps: ReleaseSteps): Vite.Plugin {
  let copiers: string[] = [];
  return {
    name: 'helio-verify:output',
    enforce: 'post',
    configResolved: {
      order: 'pre',
      handler(config) {
        copiers = findCopiers([config.plugins, config.build.rollupOptions.plugins]);
        // Relative, since plugins also join it to the root.
        const settings = {
          outDir: relative(config.root, stored),
          write: true,
          emptyOutDir: false,
          copyPublicDir: false,
          watch: null,
        };
        for (const { build } of [config, ...Object.values(config.environments ?? {})])
          Object.assign(build, settings);
      },
    },
    options: { order: 'post', handler: (options) => void steps.disarm(options.plugins, copiers) },
    outputOptions: {
      order: 'post',
      handler({ file: _, ...options }) {
        steps.disarm(options.plugins);
        const sourcemapPathTransform = (source: string, map: string) =>
          relative(join(outDir, relative(stored, dirname(map))), resolve(dirname(map), source)).replaceAll(
            '\\',
            '/',
          );
        // Without `minify`, Rolldown would still remove the code that nothing uses.
        return { ...options, dir: stored, minify: false, sourcemapPathTransform };
      },
    },
  };
}

function filesWritten(overlay: Overlay, folder: string): BuiltPage['files'] {
  const stored = overlay.stored(folder);
  return (existsSync(stored) ? readdirSync(stored, { recursive: true, encoding: 'utf8' }) : [])
    .map((name) => ({ folder, name, stored: join(stored, name) }))
    .filter(({ stored }) => statsOf(stored)?.isFile());
}

/**
 * Builds one page into the overlay, as `vite build` would, but with every function and name left in. Nothing for a page
 * that the project serves as it is: one that is outside its root, public, or built already.
 */
export async function buildIntoOverlay(
  { root: folder, configFile, viteFolder }: ViteSetup,
  file: string,
  overlay: Overlay,
  steps: ReleaseSteps,
): Promise<BuiltPage | undefined> {
  const vite = await importVite(viteFolder);
  const config = {
    configFile,
    logLevel: 'silent',
    ...(!configFile && { root: dirname(file) }),
  } as const;
  const resolved = await vite.resolveConfig(config, 'build', 'production', 'production');
  const [root, publicDir] = [resolve(resolved.root), resolved.publicDir && resolve(resolved.publicDir)];
  const outDir = resolve(folder, root, (resolved.environments?.client ?? resolved).build.outDir);
  const isIn = (other: string, path = file) => other !== '' && path.startsWith(other + sep);
  if (!isIn(root) || isIn(publicDir) || isIn(outDir)) return undefined;
  // A plugin that found its files in an earlier build might not copy them.
  if (!isIn(outDir, publicDir + sep)) overlay.remove(outDir);
  const reads = currentReads();
  // A base on another machine keeps its path, and a relative one is the root.
  const base = new URL(resolved.base, 'http://localhost').pathname.replace(/\/?$/, '/');
  await vite.build({
    ...config,
    base,
    build: {
      minify: false,
      sourcemap: true,
      target: 'esnext',
      modulePreload: false,
      rollupOptions: { treeshake: false },
    },
    worker: {
      plugins: () => [
        ...overlayPlugins(overlay),
        { name: 'helio-verify', options: (options) => void steps.disarm(options.plugins) },
      ],
    },
    plugins: [
      {
        name: 'helio-verify:reads',
        enforce: 'pre',
        configResolved: noteSettings,
        load: (id) => noteRead(fileOf(toId(id)) ?? file, reads),
      },
      ...overlayPlugins(overlay),
      { name: 'helio-verify', options: (options) => ({ ...options, input: file }) },
      writingTo(overlay.stored(outDir), outDir, steps),
    ],
  });
  // `vite build` also lasts until a copy is made that a hook has not awaited.
  while (process.getActiveResourcesInfo().some((kind) => /^(FSReq|CloseReq|FileHandleCloseReq)/.test(kind)))
    await delay(5);
  const files = [publicDir, outDir].filter(Boolean).flatMap((written) => filesWritten(overlay, written));
  return { root, publicDir, base, files, skipped: [...steps.skipped] };
}
