import { labelToName } from '@exodus/bytes/encoding.js';
import { pathFrom, readMarkup } from './markup.ts';
import { decodeText, encodingOfMarkup } from './text-files.ts';

/** What a page's own file says of the files that it loads. */
export interface EntryDocument {
  /** That of a classic script or a style sheet which does not declare its own. */
  encodingOf(path: string): string;
  /** The addresses of its scripts, if all of them are on other machines. */
  readonly remoteScripts: readonly string[];
}

export function readEntryDocument(bytes: Uint8Array, path: string): EntryDocument {
  const encoding = encodingOfMarkup(bytes);
  const { scripts, base } = readMarkup(decodeText(bytes, encoding));
  const charsets = new Map(
    scripts.map(({ src, charset }) => [pathFrom(path, base, src), labelToName(charset ?? '')]),
  );
  const remote = scripts.flatMap(({ src = '' }) => (/^(https?:)?\/\//i.test(src) ? src : []));
  return {
    encodingOf: (file) => charsets.get(file) ?? encoding,
    remoteScripts: remote.length === scripts.length ? remote : [],
  };
}
