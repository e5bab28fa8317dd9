import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { TraceMap } from '@jridgewell/trace-mapping';
import { type Program, parse } from 'acorn';
import { HITS } from '../../protocol/counters.ts';
import type { Build } from '../../protocol/places.ts';
import type { CodeMap } from '../../verify/reach/code-map.ts';
import { GlobalPaths } from '../bundle/coverage/global-paths.ts';
import { ScriptInstrumenter } from '../bundle/coverage/instrument.ts';
import { type FindOrigin, isFile, originsIn, ownOrigins } from '../bundle/coverage/origins.ts';
import { type Insertion, insertAll } from '../bundle/insertions.ts';
import { shownPath } from '../files/source-lines.ts';
import type { EntryDocument } from './entry-document.ts';
import { looksLikeLibrary } from './libraries.ts';
import { paddingAt, readMarkup } from './markup.ts';
import { minifyDocument, minifyScript } from './minify-page.ts';
import { exposeTopLevel, importsOf, watchImports } from './script-facts.ts';
import type { SiteFile, SiteFiles } from './site-files.ts';
import { decodeText, encodingOfMarkup } from './text-files.ts';

export const isMarkup = (file: string) => /\.html?$/i.test(file);

/** One script, parsed. An inline one comes after as many lines and columns as it does in its document. */
interface Unit {
  readonly code: string;
  readonly program: Program;
  readonly findOrigin: FindOrigin;
  /** What to add to an offset in `code` to get one in the file. */
  readonly shift: number;
  readonly form: Form | undefined;
}

/** A file that holds some of the user's code. */
interface OwnFile {
  readonly file: string;
  readonly text: string;
  readonly units: readonly Unit[];
  readonly always: readonly Insertion[];
  /** The addresses of the modules that a document's tags name. */
  readonly modules?: readonly string[];
}

/** A handler is the code of an attribute such as `onclick`. */
type Form = 'script' | 'module' | 'handler';

const ENTITIES: Record<string, string> = { '&': '&amp;', '"': '&quot;', "'": '&#39;' };

/** Without a `form`, it is a script unless only a module may have its syntax. */
function parseScript(code: string, form?: Form): Program {
  const sourceType = form === 'module' ? form : 'script';
  try {
    return parse(code, { ecmaVersion: 'latest', sourceType, allowReturnOutsideFunction: form === 'handler' });
  } catch (error) {
    if (form) throw error;
    return parseScript(code, 'module');
  }
}

/** A script's source map, if it leads to files that are there. */
export function sourceMapOf(files: SiteFiles, path: string): TraceMap | undefined {
  const { bytes, file } = files.read(path) as SiteFile;
  const text = bytes.toString();
  const named = /^sourceMappingURL=(\S+)\s*$/.exec(
    text.slice(text.lastIndexOf('//# sourceMappingURL=') + 4),
  )?.[1];
  try {
    const url = named === undefined ? undefined : new URL(named, `http://localhost${path}`);
    const found =
      url?.protocol === 'data:'
        ? { bytes: Buffer.from(url.pathname.split(',')[1] ?? '', 'base64'), file }
        : url && files.read(url.pathname);
    const map = found && new TraceMap(decodeText(found.bytes), pathToFileURL(found.file).href);
    return map?.resolvedSources.some((source) => source.startsWith('file:') && isFile(new URL(source)))
      ? map
      : undefined;
  } catch {
    // The script then stands for itself, as it does in a browser's tools.
    return undefined;
  }
}

/** The user's own scripts among those that a page loads, inline ones included. */
export class PageScripts {
  /** Why some have no counters, or may be misread. */
  readonly warnings: string[] = [];
  /** Of each, by its file. */
  readonly encodings = new Map<string, string>();
  private readonly own = new Map<string, OwnFile>();
  /** The paths that are loaded as modules, which their text does not always show. */
  private readonly modules = new Set<string>();
  private readonly files: SiteFiles;
  private readonly encodingOf: EntryDocument['encodingOf'];

  /** `paths` are the documents and scripts that the page has asked for. What those import is added. */
  constructor(files: SiteFiles, paths: Iterable<string>, encodingOf: EntryDocument['encodingOf']) {
    this.files = files;
    this.encodingOf = encodingOf;
    const pending = new Set(paths);
    for (const path of pending) {
      const found = files.read(path);
      const read = found && (isMarkup(found.file) ? this.readDocument(found) : this.readScript(path, found));
      if (!read) continue;
      this.own.set(path, read);
      for (const imported of [
        ...(read.modules ?? []),
        ...read.units.flatMap(({ program }) => importsOf(program)),
      ]) {
        const { pathname } = new URL(imported, `http://localhost${path}`);
        this.modules.add(pathname);
        if (/\.m?js$/.test(pathname)) pending.add(pathname);
      }
    }
  }

  private unit(file: string, code: string, findOrigin: FindOrigin, form?: Form, shift = 0): Unit[] {
    try {
      if (code.includes(HITS)) throw new Error(`it contains \`${HITS}\``);
      return [{ code, program: parseScript(code, form), findOrigin, shift, form }];
    } catch (error) {
      this.warnings.push(
        `it is not known which lines of ${shownPath(file)} ran: ${(error as Error).message}`,
      );
      return [];
    }
  }

  private noteEncoding({ bytes, file }: SiteFile, encoding: string, text: string): void {
    this.encodings.set(file, encoding);
    if (text.includes('\uFFFD') && !bytes.includes('\uFFFD'))
      this.warnings.push(
        `${shownPath(file)} has bytes that are not ${encoding}, so some of its text is lost; save it as UTF-8, or declare its encoding with <meta charset> at the top of the page`,
      );
  }

  private readScript(path: string, found: SiteFile): OwnFile | undefined {
    const { bytes, file } = found;
    const encoding = this.modules.has(path) ? 'UTF-8' : this.encodingOf(path);
    const text = decodeText(bytes, encoding);
    const map = sourceMapOf(this.files, path);
    if (!map && (looksLikeLibrary(path, text) || !isFile(file))) return undefined;
    this.noteEncoding(found, encoding, text);
    const findOrigin = map ? originsIn(text, map) : ownOrigins(text, file);
    return { file, text, units: this.unit(file, text, findOrigin), always: [] };
  }

  private readDocument(found: SiteFile): OwnFile {
    const { bytes, file, keepsLines } = found;
    const encoding = encodingOfMarkup(bytes);
    const { text, scripts, handlers, attach } = readMarkup(decodeText(bytes, encoding));
    this.noteEncoding(found, encoding, text);
    const inline = [
      ...scripts.flatMap(({ src, start, end, isModule }) =>
        src === undefined ? ({ start, end, form: isModule ? 'module' : 'script' } as const) : [],
      ),
      ...handlers.map((handler) => ({ ...handler, form: 'handler' as const })),
    ];
    // The lines of a document that a build has written are not those of its source.
    const isSource = keepsLines || (isFile(file) && readFileSync(file).equals(bytes));
    const units = (isSource ? inline : []).flatMap(({ start, end, form }) => {
      const padding = paddingAt(text, start);
      const code = padding + text.slice(start, end);
      return this.unit(file, code, ownOrigins(code, file), form, start - padding.length);
    });
    const modules = scripts.flatMap(({ isModule, src }) =>
      isModule && src && !/^(\w+:|\/\/)/.test(src) ? src : [],
    );
    return { file, text, units, always: [attach], modules };
  }

  get paths(): string[] {
    return [...this.own.keys()].sort();
  }

  /** Whether any of them has this in its text. */
  mention(pattern: RegExp): boolean {
    return [...this.own.values()].some(({ units }) =>
      units.some(({ code, findOrigin }) =>
        Array.from(code.matchAll(pattern)).some(({ index }) => findOrigin(index)),
      ),
    );
  }

  /** The text of each, by its path, with counters or for the `code` probes. Another `build` gets no counters. */
  instrument(forProbes: boolean, build?: Build): { texts: Map<string, string>; map: CodeMap } {
    const classic = this.paths
      .flatMap((path) => (this.modules.has(path) ? [] : (this.own.get(path) as OwnFile).units))
      .flatMap(({ program, form }) => (program.sourceType === 'script' && form !== 'handler' ? program : []));
    const instrumenter = new ScriptInstrumenter(forProbes, GlobalPaths.sharedBy(classic));
    const texts = new Map<string, string>();
    // In an order that does not depend on which the browser happened to ask for first.
    for (const path of this.paths) {
      const { file, text, units, always } = this.own.get(path) as OwnFile;
      const insertions = units.flatMap(({ code, program, findOrigin, shift, form }) =>
        [
          ...(form === 'handler' ? [] : exposeTopLevel(code, program, basename(file), findOrigin)),
          ...(forProbes || !build ? instrumenter.add(code, program, findOrigin) : []),
          ...watchImports(program),
        ].map(({ offset, text: inserted }) => ({
          offset: offset + shift,
          text:
            form === 'handler' ? inserted.replace(/[&"']/g, (mark) => ENTITIES[mark] as string) : inserted,
        })),
      );
      const changed = insertAll(text, [...always, ...insertions]);
      const isModule = this.modules.has(path) || units[0]?.program.sourceType === 'module';
      if (!build?.minified || units.length === 0) texts.set(path, changed);
      else texts.set(path, isMarkup(file) ? minifyDocument(changed) : minifyScript(changed, isModule));
    }
    // A page's timers go by the frame, so they are no sources.
    const { map } = instrumenter;
    return { texts, map: { ...map, sources: map.sources.filter(({ kind }) => kind !== 'timer') } };
  }
}
