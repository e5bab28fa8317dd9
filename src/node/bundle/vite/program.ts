import { existsSync } from 'node:fs';
import { isAbsolute, normalize } from 'node:path';

/** What a project's Vite makes of a simulation, as JSON. Modules go by the ids that `toId` gives. */
export interface ViteProgram {
  /** The modules that Vite loaded or changed, as JavaScript with an inline source map. */
  readonly code: Record<string, string>;
  /** For each module, the id that each of its imports stands for. */
  readonly imports: Record<string, Record<string, string>>;
  readonly env: NodeJS.ProcessEnv;
  readonly metaEnv: Record<string, unknown>;
  /** The constants of `define`, which vitest also makes global, for packages to see. */
  readonly globals: Record<string, unknown>;
  readonly conditions: readonly string[];
}

/** Where to find Vite and its configuration. */
export interface ViteSetup {
  readonly root: string;
  readonly configFile: string | false;
  /** The folder of the project's own copy. */
  readonly viteFolder: string;
}

/** Modules that a plugin makes up, and files with a query such as `?raw`. */
export const VIRTUAL = 'vite';

const isFile = (id: string) => !id.includes('\0') && isAbsolute(id) && existsSync(id);

/** A file's path as esbuild spells it. Anything else is made printable, as esbuild puts it in a comment. */
export function toId(viteId: string): string {
  return isFile(viteId) ? normalize(viteId) : encodeURI(viteId);
}

export function locate(id: string): { path: string; namespace: string } {
  return { path: id, namespace: isFile(id) ? 'file' : VIRTUAL };
}

/** The file that a module was made from, if any. */
export function fileOf(id: string): string | undefined {
  const file = isFile(id) ? id : decodeURI(id).replace(/\?.*/s, '');
  return isFile(file) ? file : undefined;
}

export interface ViteRequest {
  readonly setup: ViteSetup;
  readonly file: string;
  /** The file is a page, and is to be built. Under vitest, `tests` has the configuration that is vitest's. */
  readonly builds?: { readonly tests: ViteSetup | undefined };
}

export interface BuiltPage {
  readonly root: string;
  readonly publicDir: string;
  /** The path that the site is under. It begins and ends with a slash. */
  readonly base: string;
  /** What the build would have written to the public folder and then to its own, and where each file is instead. */
  readonly files: readonly { readonly folder: string; readonly name: string; readonly stored: string }[];
  /** The steps of plugins that were left out, each in a few words. */
  readonly skipped: readonly string[];
}

export type ViteAnswer =
  | { readonly program: ViteProgram | BuiltPage | null }
  | { readonly stage: 'config' | 'modules'; readonly error: string };
