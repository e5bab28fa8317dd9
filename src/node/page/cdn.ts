import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { bundle } from '../bundle/esbuild.ts';
import { foldersUp, manifestIn } from '../bundle/packages.ts';
import { isFile, isInside } from '../files/paths.ts';
import { noteRead } from '../files/reads.ts';
import type { SiteFile } from './site-files.ts';

const PACKAGE = String.raw`(?<name>(@[\w.-]+/)?\w[\w.-]*?)(@(?<version>[^/]+))?(/(?<path>.*))?`;

/** By host: what the rest of an address says, and whether that host makes modules out of packages. */
const HOSTS: Record<string, [pattern: string, makesModules?: true]> = {
  'cdn.jsdelivr.net': [`npm/${PACKAGE}`],
  'unpkg.com': [PACKAGE],
  'cdnjs.cloudflare.com': ['ajax/libs/(?<name>[\\w.-]+)/(?<version>[^/]+)/(?<path>.*)'],
  'ajax.googleapis.com': ['ajax/libs/(?<name>[\\w.-]+)/(?<version>[^/]+)/(?<path>.*)'],
  'code.jquery.com': ['(?<name>jquery)-(?<version>[\\d.]+\\d)\\..*'],
  'pixijs.download': ['v?(?<version>[^/]+)/(?<path>(?<name>pixi)\\..*)'],
  'esm.sh': [PACKAGE, true],
  'esm.run': [PACKAGE, true],
  'cdn.skypack.dev': [PACKAGE, true],
};
const RENAMED: Record<string, string> = {
  pixi: 'pixi.js',
  'three.js': 'three',
  'p5.js': 'p5',
  'lodash.js': 'lodash',
};

export const CDN_HOSTS = Object.keys(HOSTS);

export interface CdnAddress {
  readonly name: string;
  /** As much of it as the address gives. */
  readonly version: string;
  readonly path: string;
  readonly isModule: boolean;
}

/** Nothing for an address that names no package. */
export function parseCdnAddress(address: string): CdnAddress | undefined {
  const { hostname, pathname } = new URL(address, 'https://localhost');
  const [pattern, makesModules = false] = Object.hasOwn(HOSTS, hostname) ? (HOSTS[hostname] ?? []) : [];
  const {
    name,
    version = '',
    path = '',
  } = (pattern && new RegExp(`^/${pattern}$`).exec(pathname)?.groups) || {};
  if (!name) return undefined;
  return {
    name: Object.hasOwn(RENAMED, name) ? (RENAMED[name] as string) : name,
    // three.js counts its releases, and a range stands for its major version.
    version: version
      .replace(/^r(\d+)$/, '0.$1')
      .replace(/^(%5E|\^)(\d+).*/, '$2')
      .replace(/^(latest|release|v|~)|\.x$/, ''),
    path: path.replace(/\/?\+esm$/, ''),
    isModule: makesModules || path.endsWith('+esm'),
  };
}

export const asDependency = ({ name, version }: CdnAddress) => (version ? `${name}@${version}` : name);

/** The folder in which the package is installed for a page, if it has that version. */
export function findInstalled({ name, version }: CdnAddress, from: string): string | undefined {
  const folder = foldersUp(from)
    .map((parent) => join(parent, 'node_modules', name))
    .find(manifestIn);
  const installed = folder && `${manifestIn(folder)?.version}.`;
  return !version || installed?.startsWith(`${version}.`) ? folder : undefined;
}

/** What a CDN would give, from the installed package. A CDN also minifies, and some lay the files out in their own way. */
export async function readInstalled(address: CdnAddress, folder: string): Promise<SiteFile | undefined> {
  const { name, path, isModule } = address;
  const { jsdelivr, unpkg, browser, main = 'index.js' } = manifestIn(folder) as Record<string, unknown>;
  const paths = path ? [path] : [jsdelivr, unpkg, browser, main].filter((one) => typeof one === 'string');
  if (isModule) {
    const entry = JSON.stringify(path ? `${name}/${path}` : name);
    const contents = `import * as all from ${entry}; export * from ${entry}; export default all.default;`;
    const code = await bundle({ stdin: { contents, resolveDir: folder }, platform: 'browser' });
    return { bytes: Buffer.from(code), file: join(folder, 'index.js') };
  }
  const file = paths
    .flatMap((one) => [one, one.replace('.min.', '.'), `${one}.js`])
    .flatMap((one) => ['', 'dist', 'build', 'lib'].map((below) => join(folder, below, one)))
    .find((one) => isInside(folder, one) && isFile(one));
  if (file) noteRead(file);
  return file ? { bytes: readFileSync(file), file } : undefined;
}
