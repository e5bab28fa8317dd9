/** Sets up a project's Vite, of version 5 to 8, as vitest would. The server listens nowhere and watches nothing. */

import { readFileSync } from 'node:fs';
import { join, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type * as Vite from 'vite';
import { noteRead } from '../../files/reads.ts';
import { conditionsOfNodeOptions, manifestIn, RESOLVE_AS_NODE } from '../packages.ts';
import { findPackage } from './find.ts';
import type { Overlay } from './overlay/overlay.ts';
import { overlayPlugins } from './overlay/plugin.ts';
import type { ViteSetup } from './program.ts';

type Patterns = true | string | RegExp | readonly (string | RegExp)[] | undefined;

/** The part of a configuration that is vitest's. */
interface TestSettings {
  root?: string;
  include?: string[];
  alias?: Vite.AliasOptions;
  env?: Record<string, unknown>;
  server?: { deps?: { inline?: Patterns } };
  projects?: unknown[];
}

type Config = Omit<Vite.UserConfig, 'test'> & { test?: TestSettings; extends?: string | boolean };

export interface ViteServer {
  readonly server: Vite.ViteDevServer;
  readonly metaEnv: Record<string, unknown>;
  readonly globals: Record<string, unknown>;
  readonly conditions: string[];
  /** Whether the configuration asks for this file of an installed package to be transformed too. */
  isInlined(file: string): boolean;
}

/** Each platform has its own of these, so they are not passed on from a configuration. */
const PLATFORM_CONDITIONS = [
  'module',
  'browser',
  'node',
  'import',
  'require',
  'default',
  ...RESOLVE_AS_NODE.conditions,
];

export function importVite(folder: string): Promise<typeof Vite> {
  let entry = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')).exports['.'];
  while (typeof entry !== 'string') entry = entry['module-sync'] ?? entry.import ?? entry.default;
  return import(pathToFileURL(join(folder, entry)).href);
}

/** Of the projects that are written inside a configuration, the first whose tests lie closest around the file. */
async function inlineProject(config: Config, root: string, file: string, env: Vite.ConfigEnv) {
  let closest: { project: Config; folder: string } | undefined;
  for (const entry of config.test?.projects ?? []) {
    const project: Config | string = await (typeof entry === 'function' ? entry(env) : entry);
    if (typeof project === 'string') continue;
    for (const glob of project.test?.include ?? ['**']) {
      const fixedPart = glob.replace(/[^/]*([*?{(].*)?$/, '');
      const folder = resolve(root, project.test?.root ?? project.root ?? '', fixedPart) + sep;
      if (file.startsWith(folder) && folder.length > (closest?.folder.length ?? 0))
        closest = { project, folder };
    }
  }
  return closest?.project;
}

/** The files that a configuration imports, and those that Vite takes variables from. */
export function noteSettings({ configFileDependencies, envDir, mode }: Vite.ResolvedConfig): void {
  for (const file of configFileDependencies) noteRead(file);
  for (const end of envDir ? ['', '.local', `.${mode}`, `.${mode}.local`] : [])
    noteRead(`${envDir}/.env${end}`);
}

/** An inline project has the root's settings without asking from vitest 5 on. */
function extendsByDefault(root: string): boolean {
  const vitest = findPackage('vitest', root);
  return !vitest || Number.parseInt(String(manifestIn(vitest)?.version), 10) >= 5;
}

export const testMode = () => (process.env.VITEST && process.env.MODE) || 'test';

export async function loadConfig(
  vite: typeof Vite,
  { root, configFile }: ViteSetup,
  file: string,
  mode: string,
) {
  const env = { command: 'serve', mode, isSsrBuild: false, isPreview: false } as const;
  const read = async (path: string) => {
    const loaded = await vite.loadConfigFromFile(env, path, root, 'silent');
    for (const dependency of loaded?.dependencies ?? []) noteRead(dependency);
    return (loaded?.config ?? {}) as Config;
  };
  const config = configFile ? await read(configFile) : {};
  const project = await inlineProject(config, root, file, env);
  if (!project) return config;
  if (!(project.extends ?? extendsByDefault(root))) return project;
  const base = typeof project.extends === 'string' ? await read(resolve(root, project.extends)) : config;
  return vite.mergeConfig(base, project) as Config;
}

/** Takes out of `define` what belongs in the environment, and gives that and the plain constants. */
export function splitDefine(define: Record<string, unknown> = {}) {
  const env: Record<string, unknown> = {};
  const globals: Record<string, unknown> = {};
  for (const key of ['process', 'process.env', 'global', 'import.meta.vitest']) delete define[key];
  for (const [key, code] of Object.entries(define)) {
    let value: unknown;
    try {
      value = typeof code === 'string' ? JSON.parse(code) : code;
    } catch {
      // It is an expression, which Vite puts in place.
      continue;
    }
    const name = /^(?:import\.meta|process)\.env\.(.+)/.exec(key)?.[1];
    if (name) env[name] = value;
    else if (!key.includes('.')) globals[key] = value;
  }
  return { env, globals };
}

function matches(patterns: Patterns, file: string): boolean {
  const path = file.replaceAll('\\', '/');
  return [patterns ?? []].flat().some((pattern) => {
    if (pattern === true) return true;
    if (typeof pattern === 'string') return path.includes(`/node_modules/${pattern.replace(/\*.*/, '')}`);
    return pattern.test(path) || pattern.test(path.replace(/.*\/node_modules\//, ''));
  });
}

/** Also puts the variables of `.env` files, `define` and `test.env` into `process.env`. */
export async function startServer(setup: ViteSetup, file: string, overlay: Overlay): Promise<ViteServer> {
  process.env.NODE_ENV ??= 'test';
  const mode = testMode();
  const inVitest = process.env.VITEST;
  // Configurations look for this to tell a test from a build.
  process.env.VITEST = 'true';
  const vite = await importVite(setup.viteFolder);
  const config = await loadConfig(vite, setup, file, mode);
  let defined = splitDefine();
  let conditions: string[] = [];

  const asVitest: Vite.Plugin = {
    name: 'helio-verify',
    enforce: 'post',
    config(final) {
      const { test, resolve, ssr, environments } = final as Config;
      defined = splitDefine(final.define);
      const asked = [resolve, ssr?.resolve, environments?.ssr?.resolve].flatMap((of) => of?.conditions ?? []);
      const stage = process.env.NODE_ENV === 'production' ? 'production' : 'development';
      conditions = [...new Set([...asked, ...conditionsOfNodeOptions(), 'development|production'])]
        .filter((name) => !PLATFORM_CONDITIONS.includes(name))
        .map((name) => name.replace('development|production', stage));
      const { mainFields } = RESOLVE_AS_NODE;
      const forNode = { mainFields, conditions: ['node', ...RESOLVE_AS_NODE.conditions, ...conditions] };
      final.server = {
        middlewareMode: true,
        hmr: false,
        ws: false,
        watch: null,
        preTransformRequests: false,
      };
      final.optimizeDeps = { noDiscovery: true, include: [] };
      return { resolve: { mainFields, alias: test?.alias ?? [] }, ssr: { resolve: forNode } };
    },
    configResolved({ plugins }) {
      // It would turn imports into the URLs of a server.
      const analysis = plugins.find(({ name }) => name === 'vite:import-analysis');
      if (analysis) analysis.transform = () => null;
    },
  };

  const server = await vite.createServer({
    ...(config as Vite.UserConfig),
    root: resolve(setup.root, config.test?.root ?? config.root ?? ''),
    plugins: [...(config.plugins ?? []), ...overlayPlugins(overlay), asVitest],
    configFile: false,
    mode,
    base: '/',
    appType: 'custom',
    logLevel: 'silent',
  });
  noteSettings(server.config);
  const { env, ssr, test } = server.config as Vite.ResolvedConfig & Pick<Config, 'test'>;
  const { DEV, PROD, SSR: _, ...fromFiles } = env;
  const overrides = { ...defined.env, ...test?.env };
  if (!inVitest) delete process.env.VITEST;
  for (const [name, value] of Object.entries(fromFiles)) process.env[name] ??= value;
  Object.assign(process.env, overrides);
  return {
    server,
    metaEnv: { ...fromFiles, DEV, PROD, ...overrides },
    globals: defined.globals,
    conditions,
    isInlined: (path) => matches(test?.server?.deps?.inline, path) || matches(ssr.noExternal, path),
  };
}
