import { readFileSync } from 'node:fs';
import type { TraceMap } from '@jridgewell/trace-mapping';
import { Instrumenter } from '../../instrument/instrumenter.ts';
import { findNamedInputs, type NamedInputs } from '../../instrument/named-inputs.ts';
import { originsIn, ownOrigins } from '../../instrument/origins.ts';
import { type ParsedScript, parseScript, type ScriptText } from '../../instrument/script.ts';
import type { TextRange } from '../../instrument/syntax.ts';
import type { Build } from '../../protocol/places.ts';
import type { CodeMap } from '../../verify/reach/code-map.ts';
import { readSourceMap, usersFileAt } from '../bundle/users-code.ts';
import { isFile, isMarkup } from '../files/paths.ts';
import { shownPath } from '../files/source-lines.ts';
import type { EntryDocument } from './entry-document.ts';
import { looksLikeLibrary } from './libraries.ts';
import { pathFrom, readMarkup } from './markup.ts';
import { minifyInline, minifyScript } from './minify-page.ts';
import type { SiteFile, SiteFiles } from './site-files.ts';
import { decodeText, encodingOfMarkup } from './text-files.ts';

/** A file that holds some of the user's code. */
interface OwnFile {
  readonly scripts: readonly ParsedScript[];
  /** The addresses of the modules that it imports, or that its tags name. */
  readonly modules: readonly string[];
  /** Its text, once each of its scripts has been changed. */
  rewrite(change: (script: ParsedScript) => Rewritten): Rewritten;
}

interface Rewritten {
  readonly code: string;
  readonly map?: string | undefined;
}

export function sourceMapOf(files: SiteFiles, path: string): TraceMap | undefined {
  const { bytes, file } = files.read(path) as SiteFile;
  return readSourceMap(bytes.toString(), file, (address) =>
    files.read(new URL(address, `http://localhost${path}`).pathname),
  );
}

/** The files that a script imports by a fixed, relative address. */
function importsOf({ program, uses }: ParsedScript): string[] {
  return [...program.body, ...uses.map(({ node }) => node)].flatMap((node) => {
    const source = 'source' in node && node.source?.type === 'Literal' && String(node.source.value);
    return source && /^\.{0,2}\//.test(source) ? source : [];
  });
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
      const read =
        found && (isMarkup(found.file) ? this.readDocument(path, found) : this.readScript(path, found));
      if (!read) continue;
      this.own.set(path, read);
      for (const imported of [...read.modules, ...read.scripts.flatMap(importsOf)]) {
        const { pathname } = new URL(imported, `http://localhost${path}`);
        this.modules.add(pathname);
        if (/\.m?js$/.test(pathname)) pending.add(pathname);
      }
    }
  }

  private parse(text: ScriptText): ParsedScript[] {
    try {
      return [parseScript(text)];
    } catch (error) {
      this.warnings.push(
        `it is not known which lines of ${shownPath(text.file)} ran: ${(error as Error).message}`,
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
    const findOrigin = map ? originsIn(text, map, usersFileAt) : ownOrigins(text, shownPath(file));
    const forms = this.modules.has(path) ? (['module', 'script'] as const) : (['script', 'module'] as const);
    const scripts = this.parse({ file, code: text, forms, findOrigin, map });
    return { scripts, modules: [], rewrite: (change) => scripts.map(change)[0] ?? { code: text } };
  }

  private readDocument(path: string, found: SiteFile): OwnFile {
    const { bytes, file, keepsLines } = found;
    const encoding = encodingOfMarkup(bytes);
    const { text, scripts, handlers, base, edit } = readMarkup(decodeText(bytes, encoding));
    this.noteEncoding(found, encoding, text);
    // The lines of a document that a build has written are not those of its source.
    const isSource = keepsLines || (isFile(file) && readFileSync(file).equals(bytes));
    const origins = ownOrigins(text, shownPath(file));
    const places = new Map<ParsedScript, TextRange>();
    const inline = scripts.filter(({ src, start, end }) => src === undefined && start < end);
    for (const place of isSource ? [...inline, ...handlers] : []) {
      const form = 'isModule' in place ? (place.isModule ? 'module' : 'script') : 'handler';
      const findOrigin = (offset: number) => origins(place.start + offset);
      const code = text.slice(place.start, place.end);
      for (const script of this.parse({ file, code, forms: [form], findOrigin })) places.set(script, place);
    }
    return {
      scripts: [...places.keys()],
      modules: scripts.flatMap(({ isModule, src }) => (isModule && pathFrom(path, base, src)) || []),
      rewrite(change) {
        const edits = edit();
        for (const [script, place] of places) edits.replace(place, change(script).code);
        return edits.apply();
      },
    };
  }

  get paths(): string[] {
    return [...this.own.keys()].sort();
  }

  /** Whether any of them has this in its text. */
  mention(pattern: RegExp): boolean {
    return [...this.own.values()].some(({ scripts }) =>
      scripts.some(({ code, findOrigin }) =>
        Array.from(code.matchAll(pattern)).some(({ index }) => findOrigin(index)),
      ),
    );
  }

  findNamedInputs(): NamedInputs[] {
    return this.paths.flatMap((path) => this.own.get(path)?.scripts.map(findNamedInputs) ?? []);
  }

  /** The text of each, by its path, with counters or for the `code` probes. Another `build` gets no counters. */
  instrument(forProbes: boolean, build?: Build): { texts: Map<string, Rewritten>; map: CodeMap } {
    // In an order that does not depend on which the browser happened to ask for first.
    const files = this.paths.map((path) => [path, this.own.get(path) as OwnFile] as const);
    const instrumenter = new Instrumenter(files.flatMap(([, { scripts }]) => scripts));
    const counts = forProbes ? 'probes' : build ? undefined : 'reach';
    const change = (path: string, script: ParsedScript): Rewritten => {
      const isMinified = build?.minified && script.form !== 'handler';
      const changed = instrumenter.instrument(script, {
        host: 'page',
        counts,
        watchesImports: true,
        isMinified,
      });
      if (!isMinified) return changed;
      const isModule = script.form === 'module' || this.modules.has(path);
      return { code: (isMarkup(script.file) ? minifyInline : minifyScript)(changed.code, isModule) };
    };
    const texts = new Map(
      files.map(([path, { rewrite }]) => [path, rewrite((script) => change(path, script))]),
    );
    // A page's timers go by the frame, so they are no sources.
    const { map } = instrumenter;
    return { texts, map: { ...map, sources: map.sources.filter(({ kind }) => kind !== 'timer') } };
  }
}
