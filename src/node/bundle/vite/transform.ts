import { readFile } from 'node:fs/promises';
import { isBuiltin } from 'node:module';
import { dirname, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { OnLoadResult, OnResolveArgs, Plugin } from 'esbuild';
import { currentReads, noteRead } from '../../files/reads.ts';
import { bundle } from '../esbuild.ts';
import { noteLoads } from '../note-loads.ts';
import { BY_ESBUILD, isInstalledScript, RESOLVE_AS_NODE, resolveByEsbuild } from '../packages.ts';
import { inlineSourceMap } from '../users-code.ts';
import { fileOf, locate, toId, type ViteProgram } from './program.ts';
import type { ViteServer } from './server.ts';

const SSR = { ssr: true };
const STYLESHEET = /(?<!\.module)\.(css|less|sass|scss|styl|stylus|pcss|postcss)$/;
const SCRIPT = /\.[cm]?[jt]sx?$/;

function inlineMap(map: unknown, file: string | undefined): string {
  const { sources, mappings } = (map ?? {}) as { sources?: (string | null)[]; mappings?: string };
  if (!file || !sources || !mappings) return '';
  // Plugins spell the name of the file that they were given in many ways, or leave it out.
  const files = sources.length > 1 ? sources.map((source) => resolve(dirname(file), source ?? file)) : [file];
  const text = JSON.stringify({
    ...(map as object),
    sourceRoot: '',
    sources: files.map((path) => pathToFileURL(path)),
  });
  return inlineSourceMap(text);
}

/** Has Vite resolve and transform every module that the simulation imports. esbuild only finds the imports. */
export async function transformModules(
  { server, isInlined }: ViteServer,
  entry: string,
): Promise<Pick<ViteProgram, 'code' | 'imports'>> {
  const { pluginContainer: plugins, moduleGraph } = server;
  const code: ViteProgram['code'] = {};
  const imports: ViteProgram['imports'] = {};
  const reads = currentReads();
  const viteIds = new Map<string, string>();
  const viteId = (id: string) => viteIds.get(id) ?? id.replaceAll('\\', '/');

  async function resolveByVite({ path, importer, kind }: OnResolveArgs): Promise<string | undefined> {
    if (kind !== 'import-statement' && kind !== 'dynamic-import') return undefined;
    const found = await plugins.resolveId(path, viteId(importer), SSR);
    if (!found || (found.external && !isBuiltin(found.id))) return undefined;
    // A version in the query is for a browser's cache.
    const plain = found.id.replace(/\?v=\w+$/, '');
    const id = toId(plain);
    viteIds.set(id, plain);
    imports[importer] = { ...imports[importer], [path]: id };
    return id;
  }

  async function load(id: string): Promise<OnLoadResult> {
    const file = fileOf(id);
    if (file) noteRead(file, reads);
    const resolveDir = dirname(file ?? entry);
    if (STYLESHEET.test(id) && file) {
      code[id] = '';
      return { contents: '' };
    }
    // Some plugins look their module up in the graph.
    await moduleGraph.ensureEntryFromUrl(viteId(id), true).catch(() => {});
    const result = await plugins.load(viteId(id), SSR);
    const loaded = typeof result === 'string' ? { code: result, map: null } : result;
    if (!loaded && !file) throw new Error(`no plugin loads ${decodeURI(id).replace('\0', '')}`);
    const source = loaded?.code ?? (await readFile(file as string, 'utf8')).replace(/^\uFEFF/, '');
    const done = await plugins.transform(source, viteId(id), { ...SSR, inMap: loaded?.map as never });
    if (!loaded && done.code === source && id === file && !isInstalledScript(id)) {
      // No plugin had anything to do, so it is bundled as in any project.
      return SCRIPT.test(id) ? { contents: source, loader: 'default', resolveDir } : { contents: '' };
    }
    code[id] = done.code + inlineMap(done.map, file);
    return { contents: done.code, resolveDir };
  }

  const throughVite: Plugin = {
    name: 'vite',
    setup(build) {
      build.onResolve({ filter: /./ }, async (args) => {
        if (args.pluginData === BY_ESBUILD || args.kind === 'entry-point') return undefined;
        const isOurs = /^(helio-verify(\/\w+)?|fast-check)$/.test(args.path);
        // What Vite does not find may be in the `paths` of tsconfig.json. If not, the real bundle says so.
        const id = isOurs
          ? undefined
          : ((await resolveByVite(args)) ?? (await resolveByEsbuild(build, args)));
        const ends = !id || isBuiltin(id) || (isInstalledScript(id) && !isInlined(id));
        return ends ? { path: args.path, external: true } : locate(id);
      });
      build.onLoad({ filter: /./ }, ({ path }) =>
        load(path).catch((error) => ({
          errors: [{ text: error.message, location: { file: fileOf(path) ?? path, line: error.loc?.line } }],
        })),
      );
    },
  };

  // From Vite 6 on, the first request does this by itself.
  await plugins.buildStart({});
  await bundle({ ...RESOLVE_AS_NODE, entryPoints: [entry], plugins: [noteLoads(), throughVite] });
  return { code, imports };
}
