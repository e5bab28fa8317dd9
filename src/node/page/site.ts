import type { IncomingMessage, ServerResponse } from 'node:http';
import mime from 'mime';
import { getOrInsert } from '../../contract/get-or-insert.ts';
import { wordsIn } from '../../instrument/named-inputs.ts';
import { withOwnTop } from '../../instrument/top-window.ts';
import { DEFINITION_PATH, WORKER_SCRIPT_HEADER } from '../../protocol/page.ts';
import type { Build } from '../../protocol/places.ts';
import type { CodeMap } from '../../verify/reach/code-map.ts';
import { listed } from '../../verify/results/wording.ts';
import { ISOLATED } from '../engines/page-server.ts';
import { isMarkup } from '../files/paths.ts';
import { asDependency, findInstalled, parseCdnAddress, readInstalled } from './cdn.ts';
import type { EntryDocument } from './entry-document.ts';
import { forWriting, readMarkup, withOwnTopInline } from './markup.ts';
import { PageScripts } from './page-scripts.ts';
import type { SiteFile, SiteFiles } from './site-files.ts';
import { decodeMarkup, decodeText, encodingOfMarkup } from './text-files.ts';

function describeSkipped({ skippedSteps }: SiteFiles): string {
  return skippedSteps.length > 0
    ? `; in its build, ${skippedSteps.join(', and ')}; copy assets with \`node:fs\` in \`writeBundle\`, or keep them in the public folder`
    : '';
}

/** The browser and its developer tools ask for these by themselves. */
const ASKED_BY_BROWSER = ['/favicon.ico', '/.well-known/appspecific/com.chrome.devtools.json'];

/**
 * Each way of serving the user's scripts has an origin, so that a stack says which text its columns are in. Nothing
 * listens there: a tab's proxy answers. So a page has the same address in every run.
 */
export const ORIGINS = {
  counted: 'http://localhost:8001',
  probed: 'http://localhost:8002',
  plain: 'http://localhost:8003',
} as const;

export type Serving = keyof typeof ORIGINS;

/** Files do not change during a command, and a tab lasts no longer. */
const HEADERS = { ...ISOLATED, 'cache-control': 'max-age=31536000, immutable' };
/** Of each kind. A page may make up addresses without end. */
const MOST_NOTED = 200;
const FEW_STATEMENTS = 10;

const note = (set: Set<string>, text: string) => void (set.size < MOST_NOTED && set.add(text));

/** Answers a page's requests, and notes those that it could not. */
export class Site {
  readonly files: SiteFiles;
  /** The module with the definition's hooks, if there is one. */
  definition: string | undefined;
  /** The files of installed packages that have been served in the place of a CDN's, by its address. */
  readonly installedFiles = new Map<string, string>();
  /** The packages that a CDN was asked for, and that are not installed. */
  readonly uninstalled = new Set<string>();
  private readonly fromCdn = new Map<string, Promise<SiteFile | undefined>>();
  private readonly requestedData = new Set<string>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly entry: EntryDocument;
  private readonly build: Build | undefined;
  private scripts: PageScripts | undefined;
  private readonly requestedCode = new Set<string>();
  private readonly instrumented = new Map<Serving, ReturnType<PageScripts['instrument']>>();
  private readonly written = new Map<Serving, string>();
  private readonly missing = new Set<string>();
  private readonly missingCode = new Set<string>();
  private readonly refused = new Set<string>();
  private readonly others = new Set<string>();

  /** With a `build`, it is for that check's second runs, whose reach is not counted. */
  constructor(files: SiteFiles, entry: EntryDocument, build?: Build) {
    this.entry = entry;
    this.build = build;
    this.files = files;
  }

  /** Call once the page has been loaded as it is. The scripts that it asked for are those that get counters. */
  findScripts(requested: Iterable<string> = this.requestedCode): PageScripts {
    this.scripts ??= new PageScripts(this.files, requested, this.entry.encodingOf);
    return this.scripts;
  }

  get scriptPaths(): string[] {
    return [...new Set([...this.requestedCode, ...(this.scripts?.paths ?? [])])];
  }

  private instrument(serving: Serving) {
    if (serving === 'plain') return undefined;
    return getOrInsert(this.instrumented, serving, () =>
      this.findScripts().instrument(serving === 'probed', this.build),
    );
  }

  codeMap(serving: Serving): CodeMap | undefined {
    return this.instrument(serving)?.map;
  }

  /** The words of the word lists that the page has asked for. */
  get requestedWords(): string[] {
    return [...this.requestedData].sort().flatMap((path) => wordsIn(String(this.files.read(path)?.bytes)));
  }

  private change(path: string, serving: Serving): string | undefined {
    const { bytes, file } = this.files.read(path) as SiteFile;
    const changed = this.instrument(serving)?.texts.get(path)?.code;
    if (isMarkup(file))
      return withOwnTopInline(changed ?? readMarkup(decodeMarkup(bytes)).edit().apply().code);
    if (changed === undefined && !/\.[cm]?js$/.test(path)) return undefined;
    const text = changed ?? decodeText(bytes, this.entry.encodingOf(path));
    const own = withOwnTop(text);
    return own === text ? changed : own;
  }

  /** The text of a script or a document, if it is not served as it is. */
  private changedText(path: string, serving: Serving): string | undefined {
    return getOrInsert(this.texts, serving + path, () => this.change(path, serving));
  }

  private async readFromCdn(url: string): Promise<SiteFile | undefined> {
    const address = parseCdnAddress(url);
    const folder = address && findInstalled(address, this.files.folders.at(-1) as string);
    const found = folder ? await readInstalled(address, folder).catch(() => undefined) : undefined;
    if (found) this.installedFiles.set(url, found.file);
    else if (!address || !/\.m?js$|^[^.]*$/.test(address.path)) this.noteRefused(url);
    else if (folder) note(this.missingCode, url);
    else note(this.uninstalled, asDependency(address));
    return found && /\.[cm]?js$/.test(found.file)
      ? { ...found, bytes: Buffer.from(withOwnTop(String(found.bytes))) }
      : found;
  }

  /** What a CDN would give, from the installed package of that name and version. */
  readonly readCdnFile = (url: string) => getOrInsert(this.fromCdn, url, () => this.readFromCdn(url));

  /** The source map of a script of the user's as it is served, if it has one. */
  changedMap(path: string, serving: Serving): string | undefined {
    return this.instrument(serving)?.texts.get(path)?.map;
  }

  markupToWrite(address: string, serving: Serving): string {
    const path = address.replace(/[?#].*/, '');
    this.requestedCode.add(path);
    return getOrInsert(this.written, serving, () =>
      forWriting(this.changedText(path, serving) as string, ORIGINS[serving] + path),
    );
  }

  /** Documents are sent on as UTF-8, so a file that would have taken its encoding from the page has to be told it. */
  charsetOf(path: string, { bytes }: SiteFile, type: string): string | undefined {
    if (type === 'text/html') return encodingOfMarkup(bytes);
    if (type === 'text/css' && bytes.toString('latin1', 0, 10) === '@charset "') return undefined;
    if (type === 'text/css' || type === 'text/javascript') return this.entry.encodingOf(path);
    return type.startsWith('text/') ? 'utf-8' : undefined;
  }

  private send(response: ServerResponse, path: string, changed: string | undefined, isScript: boolean): void {
    const found = this.files.read(path) as SiteFile;
    const type =
      isScript && !found.file.endsWith('.json')
        ? 'text/javascript'
        : (mime.getType(found.file) ?? 'application/octet-stream');
    const body = changed === undefined ? found.bytes : Buffer.from(changed);
    const charset = changed === undefined ? this.charsetOf(path, found, type) : 'utf-8';
    const contentType = charset ? `${type}; charset=${charset.toLowerCase()}` : type;
    response
      .writeHead(200, { ...HEADERS, 'content-type': contentType, 'content-length': body.length })
      .end(body);
  }

  /** `listsRefusals` is for a proxy that gets none of the browser's own traffic. */
  respond(
    { url = '', headers, method }: IncomingMessage,
    response: ServerResponse,
    serving: Serving,
    listsRefusals: boolean,
  ): unknown {
    if (!url.startsWith(`${ORIGINS[serving]}/`)) {
      if (listsRefusals) this.noteRefused(url.replace(/[?#].*/, ''));
      return response.writeHead(403).end();
    }
    const path = new URL(url).pathname;
    if (path === DEFINITION_PATH && this.definition !== undefined)
      return response
        .writeHead(200, { ...HEADERS, 'content-type': 'text/javascript; charset=utf-8' })
        .end(this.definition);
    const isRead = method === 'GET' || method === 'HEAD';
    const found = isRead ? this.files.read(path) : undefined;
    const use = headers[WORKER_SCRIPT_HEADER] ? 'script' : String(headers['sec-fetch-dest']);
    if (!found) {
      if (use === 'script' || /\.(m?js|wasm)$/.test(path)) note(this.missingCode, path.slice(1));
      if (!isRead) this.noteRefused(`${method} ${path}`);
      else if (!ASKED_BY_BROWSER.includes(path)) note(this.missing, path.slice(1));
      return response.writeHead(isRead ? 404 : 405, HEADERS).end();
    }
    // Media never play, and a browser would keep a connection open for each.
    if (use === 'audio' || use === 'video') return response.writeHead(204, ISOLATED).end();
    if (use === 'script' || use === 'iframe') this.requestedCode.add(path);
    else if (/\.(txt|json|csv)$/.test(path)) note(this.requestedData, path);
    // A document that the page only reads is data.
    const runs = use !== 'empty' || !isMarkup(found.file);
    return this.send(response, path, runs ? this.changedText(path, serving) : undefined, use === 'script');
  }

  /** The scripts that the page has asked for in vain. Of those on other machines, a game may well do without some. */
  get missingScripts(): string[] {
    return [...this.missingCode, ...this.entry.remoteScripts.filter((url) => !parseCdnAddress(url))].sort();
  }

  /** The encoding in which a script of the user's is read. */
  encodingOfFile(file: string): string | undefined {
    return this.scripts?.encodings.get(file);
  }

  noteRefused(address: string): void {
    note(this.refused, address);
  }

  warn(text: string): void {
    note(this.others, text);
  }

  /** A game that is minified, or shares a file with its engine, would otherwise seem to have been played through. */
  private libraryWarnings(): string[] {
    const own = this.scripts?.paths ?? [];
    const others = [...this.requestedCode].filter((path) => !own.includes(path)).map((path) => path.slice(1));
    const statements = this.instrumented.get('counted')?.map.statements.length ?? Infinity;
    return others.length > 0 && statements < FEW_STATEMENTS
      ? [
          `the reach leaves out ${listed(others.sort())}, as libraries, and there is little other code; a source map would tell the game's own apart`,
        ]
      : [];
  }

  get warnings(): string[] {
    const [missing, refused] = [[...this.missing].sort(), [...this.refused].sort()];
    return [
      ...(missing.length > 0
        ? [
            `the page asked for files that are not in its folder: ${listed(missing)}${describeSkipped(this.files)}`,
          ]
        : []),
      ...(refused.length > 0
        ? [`requests that would have left the page's folder were refused: ${listed(refused)}`]
        : []),
      ...(this.scripts?.warnings ?? []),
      ...this.libraryWarnings(),
      ...this.others,
    ];
  }
}
