import { resolve } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { isFile } from '../files/paths.ts';
import type { Engine, EngineStatus } from './engine.ts';
import { identifyBrowser, identifyRuntime } from './identify.ts';
import { candidatesFor, type Installable, onPath } from './install-paths.ts';
import { quickJsEngine, runtimeEngine } from './runtimes.ts';

export const ENGINE_NAMES = ['node', 'bun', 'chromium', 'firefox', 'quickjs'] as const;

const HOW_TO_GET: Record<Installable, string> = {
  bun: 'run `npm install --save-dev bun`',
  chromium: 'install Chrome, Edge or Chromium (Debian: `apt install chromium`)',
  firefox: 'install Firefox (Debian: `apt install firefox-esr`)',
};

async function identify(name: Installable, path: string): Promise<Engine | undefined> {
  if (name !== 'bun') return identifyBrowser(name, path);
  const engine = await identifyRuntime(name, path);
  return engine?.family === 'JavaScriptCore' ? engine : undefined;
}

async function findInstalled(name: Installable): Promise<EngineStatus> {
  const variable = `HELIO_${name.toUpperCase()}`;
  const chosen = process.env[variable];
  // A choice that does not work is reported, never replaced with some other version.
  for (const path of chosen ? [...onPath(chosen), resolve(chosen)] : candidatesFor(name)) {
    const engine = await identify(name, path);
    if (engine) return { name, found: true, engine, path };
  }
  const howToGet = chosen
    ? `${variable} is ${chosen}, which does not run as ${name}: correct it or unset it`
    : `${HOW_TO_GET[name]}, or set ${variable} to its path`;
  return { name, found: false, howToGet };
}

async function findBinary(name: string): Promise<EngineStatus> {
  const path = resolve(name);
  const engine = await identifyRuntime(name, path);
  if (engine) return { name, found: true, engine, path };
  const trouble = isFile(path) ? 'does not run as Node or Bun' : 'is not a file';
  return { name, found: false, howToGet: `${path} ${trouble}: give the path of a Node or Bun binary` };
}

/** Takes one of `ENGINE_NAMES`, or the path of a Node or Bun binary. */
export async function findEngine(name: string): Promise<EngineStatus> {
  if (name === 'node') {
    const path = process.execPath;
    const { bun, node } = process.versions;
    return { name, found: true, engine: runtimeEngine(name, path, bun ? 'Bun' : 'Node', bun ?? node), path };
  }
  if (name === 'quickjs') return { name, found: true, engine: quickJsEngine() };
  if (name === 'bun' || name === 'chromium' || name === 'firefox') return findInstalled(name);
  if (/[\\/]/.test(name)) return findBinary(name);
  throw new Refusal(
    `Unknown engine ${JSON.stringify(name)}: use ${ENGINE_NAMES.join(', ')}, or the path of a Node or Bun binary.`,
  );
}

export const describeMissing = ({ name, howToGet }: { name: string; howToGet: string }) =>
  `${name} was not found: ${howToGet}`;

export function listEngines(): Promise<EngineStatus[]> {
  return Promise.all(ENGINE_NAMES.map(findEngine));
}
