import { dirname, join, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TraceMap } from '@jridgewell/trace-mapping';
import { isFile, pathOfUrl } from '../files/paths.ts';
import { shownPath } from '../files/source-lines.ts';
import { isDependency, ownFile } from './packages.ts';

const OUR_FOLDERS = ['src', 'dist'].map((name) => join(dirname(ownFile('index.ts')), '..', name) + sep);

export function isUsersCode(file: string): boolean {
  const isOurs = OUR_FOLDERS.some((folder) => file.startsWith(folder));
  return !isOurs && !isDependency(file) && !file.endsWith('.json') && isFile(file);
}

/** The file that a source map names, if there is one. */
export function fileAt(url: string): string | undefined {
  const file = pathOfUrl(url);
  return file && isFile(file) ? file : undefined;
}

/** The same as reports show it, if it is the user's. */
export function usersFileAt(url: string): string | undefined {
  const file = fileAt(url);
  return file && isUsersCode(file) ? shownPath(file) : undefined;
}

/** A script's source map, if it leads to files that are there. `read` finds a map that is not inline by its address. */
export function readSourceMap(
  code: string,
  file: string,
  read: (address: string) => { bytes: Uint8Array; file: string } | undefined,
): TraceMap | undefined {
  const comment = code.lastIndexOf('//# sourceMappingURL=');
  const address = comment < 0 ? undefined : /^[^=]+=(\S+)\s*$/.exec(code.slice(comment))?.[1];
  try {
    const inline = address?.startsWith('data:') && Buffer.from(address.split(',')[1] ?? '', 'base64');
    const found = inline ? { bytes: inline, file } : address && read(address);
    if (!found) return undefined;
    const map = new TraceMap(new TextDecoder().decode(found.bytes), pathToFileURL(found.file).href);
    return map.resolvedSources.some(fileAt) ? map : undefined;
  } catch {
    // The script then stands for itself, as it does in a browser's tools.
    return undefined;
  }
}

export const inlineSourceMap = (map: string) =>
  `\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString('base64')}`;
