import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import { Edits } from '../../instrument/edits.ts';
import { withOwnTop } from '../../instrument/top-window.ts';
import { ATTACH_GLOBAL } from '../../protocol/page.ts';

const CLASSIC = /^(|(text|application)\/(x-)?(java|ecma)script)$/i;
/** What an import map has under `integrity`. */
const HASHES = /(?<="integrity"\s*:\s*\{)[^}]*/;
const ATTACH = `<script>parent.${ATTACH_GLOBAL}?.(window);document.currentScript.remove()</script>`;

export interface ScriptTag {
  readonly isModule: boolean;
  readonly src: string | undefined;
  readonly charset: string | undefined;
  /** Where its own text is. */
  readonly start: number;
  readonly end: number;
}

/** A document, ready for the verifier's changes. Every line keeps its number. */
export interface ParsedMarkup {
  /** With spaces in the place of what would refuse a changed script: a content security policy, and `integrity`. */
  readonly text: string;
  readonly scripts: readonly ScriptTag[];
  /** The code of each quoted attribute such as `onclick`. */
  readonly handlers: readonly Pick<ScriptTag, 'start' | 'end'>[];
  readonly hasImportMap: boolean;
  /** The address that its `<base>` gives, or else an empty one. */
  readonly base: string;
  /** Starts the changes to `text`, with the script that has to run before any other. */
  edit(): Edits;
}

/** The path on the site that an address in a document leads to. Nothing for one on another machine. */
export function pathFrom(document: string, base: string, address: string | undefined): string | undefined {
  const resolve = (given: string | undefined, from: string) =>
    given !== undefined && URL.canParse(given, from) ? new URL(given, from) : undefined;
  const own = `http://localhost${document}`;
  const url = resolve(address, resolve(base, own)?.href ?? own);
  return url?.host === 'localhost' ? url.pathname : undefined;
}

/** The same document, in whose own scripts `top` is its own window. */
export function withOwnTopInline(html: string): string {
  const edits = new Edits(html);
  for (const script of /\btop\b/.test(html) ? readMarkup(html).scripts : [])
    if (script.start < script.end) edits.replace(script, withOwnTop(html.slice(script.start, script.end)));
  return edits.apply().code;
}

/** As many lines and columns as come before an offset. */
export function paddingAt(text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n?|\n/);
  return '\n'.repeat(lines.length - 1) + ' '.repeat(lines.at(-1)?.length ?? 0);
}

/** Inline code that `document.write` has made has no address, and counts its lines from its own start. This gives it both back. */
export function forWriting(html: string, url: string): string {
  const { scripts, handlers } = readMarkup(html);
  const inline = scripts.filter(({ src, start, end }) => src === undefined && html.slice(start, end).trim());
  const edits = new Edits(html);
  for (const script of inline) edits.wrap(script, paddingAt(html, script.start), `\n//# sourceURL=${url}`);
  for (const { start } of handlers) edits.insert(start, paddingAt(html, start).replaceAll(' ', ''));
  return edits.apply().code;
}

export function readMarkup(html: string): ParsedMarkup {
  const document = parse(html, { sourceCodeLocationInfo: true });
  const scripts: ScriptTag[] = [];
  const blanks: { startOffset: number; endOffset: number }[] = [];
  const handlers: ParsedMarkup['handlers'][number][] = [];
  let hasImportMap = false;
  let base: string | undefined;
  const pending: Tree.Node[] = [document];
  for (let node = pending.pop(); node; node = pending.pop()) {
    for (const child of 'childNodes' in node ? node.childNodes.toReversed() : []) pending.push(child);
    if (!('attrs' in node) || !node.sourceCodeLocation) continue;
    const { attrs, tagName, sourceCodeLocation: location } = node;
    const attribute = (wanted: string) => attrs.find(({ name }) => name === wanted)?.value;
    for (const { startOffset, endOffset } of Object.values(location.attrs ?? {})) {
      const opening = /^on\w+\s*=\s*["'](?=.*[(=])/is.exec(html.slice(startOffset, endOffset));
      if (opening) handlers.push({ start: startOffset + opening[0].length, end: endOffset - 1 });
    }
    if (location.attrs?.integrity) blanks.push(location.attrs.integrity);
    if (tagName === 'meta' && /^(content-security-policy|refresh)$/i.test(attribute('http-equiv') ?? ''))
      blanks.push(location);
    const type = tagName === 'script' ? (attribute('type') ?? '').trim().toLowerCase() : undefined;
    if (tagName === 'base') base ??= attribute('href');
    const start = location.startTag?.endOffset ?? 0;
    hasImportMap ||= type === 'importmap';
    const hashes = type === 'importmap' && HASHES.exec(html.slice(start, location.endTag?.startOffset));
    if (hashes)
      blanks.push({ startOffset: start + hashes.index, endOffset: start + hashes.index + hashes[0].length });
    if (type === undefined || !(type === 'module' || CLASSIC.test(type))) continue;
    scripts.push({
      isModule: type === 'module',
      src: attribute('src'),
      charset: attribute('charset'),
      start,
      end: location.endTag?.startOffset ?? start,
    });
  }
  let text = '';
  for (const { startOffset, endOffset } of blanks.sort((a, b) => a.startOffset - b.startOffset))
    text +=
      html.slice(text.length, startOffset) +
      html.slice(Math.max(text.length, startOffset), endOffset).replace(/./g, ' ');
  // Anything before the doctype would put the page in quirks mode.
  const doctype = document.childNodes.find(({ nodeName }) => nodeName === '#documentType');
  text += html.slice(text.length);
  const edit = () => new Edits(text).insert(doctype?.sourceCodeLocation?.endOffset ?? 0, ATTACH);
  return { text, scripts, handlers, hasImportMap, base: base ?? '', edit };
}
