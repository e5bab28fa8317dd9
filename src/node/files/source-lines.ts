import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodedMappings, FlattenMap, originalPositionFor, type TraceMap } from '@jridgewell/trace-mapping';
import { getOrInsert } from '../../contract/get-or-insert.ts';
import type { StackFrame } from '../../protocol/experiment.ts';
import type { CodeSpan, SourceLine } from '../../protocol/holding.ts';
import type { SourceLocator } from '../../verify/context.ts';
import type { Location } from '../../verify/results/report.ts';
import { isDependency } from '../bundle/packages.ts';
import { pathOfUrl, realPath, withSlashes } from './paths.ts';

const CONTEXT_LINES = 2;
const MAX_LINE_LENGTH = 240;
/** For the line that a location names. */
const MAX_OWN_LENGTH = 2000;

/** As reports show a file: with forward slashes, and relative to the working directory unless it is far off. */
export function shownPath(file: string): string {
  const near = relative(process.cwd(), file);
  return withSlashes(near.startsWith(`..${sep}..${sep}`) ? file : near);
}

const asUtf8 = (bytes: Buffer) => new TextDecoder().decode(bytes);

/** None if the file cannot be read. */
export function readLines(file: string, decode = asUtf8): string[] {
  try {
    // A saved failure names files, and a device or a pipe may have no end.
    return statSync(file).isFile() ? decode(readFileSync(file)).split(/\r\n|[\r\n\u2028\u2029]/) : [];
  } catch {
    return [];
  }
}

/** Where the function with this text is. Of several, it is the one with this name. */
export type FindFunction = (code: string, name: string) => SourceLine | undefined;

/** Turns positions in running code into lines of source. */
export class SourceLines implements SourceLocator {
  private readonly module: string;
  private readonly maps = new Map<string, TraceMap | undefined>();
  private readonly texts = new Map<string, string[]>();
  private findFunction: FindFunction | undefined;

  constructor(module: string) {
    this.module = module;
  }

  /** Says that `file` is one of our bundles, with a source map beside it. */
  addBundle(file: string, findFunction?: FindFunction): void {
    this.findFunction ??= findFunction;
    if (!this.maps.has(file)) this.maps.set(file, undefined);
  }

  protected decode(bytes: Buffer, _file: string): string {
    return asUtf8(bytes);
  }

  lines(file: string): string[] {
    return getOrInsert(this.texts, file, () => readLines(file, (bytes) => this.decode(bytes, file)));
  }

  private mapOf(bundle: string): TraceMap {
    const map =
      this.maps.get(bundle) ??
      new FlattenMap(readFileSync(`${bundle}.map`, 'utf8'), pathToFileURL(bundle).href);
    this.maps.set(bundle, map);
    return map;
  }

  location(file: string, line: number): Location {
    const firstLine = Math.max(1, line - CONTEXT_LINES);
    const lines = this.lines(file)
      .slice(firstLine - 1, line + CONTEXT_LINES)
      .map((text, at) => text.slice(0, firstLine + at === line ? MAX_OWN_LENGTH : MAX_LINE_LENGTH));
    return { file: shownPath(file), line, ...(lines.length > 0 && { excerpt: { firstLine, lines } }) };
  }

  private original({ file: where, line, column }: StackFrame): Location | undefined {
    const file = pathOfUrl(where) ?? where;
    if (!this.maps.has(file))
      return /helio-entry\.[cm]js$|^node:/.test(file) ? undefined : this.location(file, line);
    const found = originalPositionFor(this.mapOf(file), { line, column: column - 1 });
    const source = pathOfUrl(found.source ?? '');
    if (!source || found.line === null) return undefined;
    // A minified bundle's map leads to the bundle that it was made from.
    if (this.maps.has(source))
      return this.original({ file: source, line: found.line, column: found.column + 1 });
    // A module with no file, such as a stub, seems to lie beside the bundle.
    if (source.startsWith(dirname(file) + sep) && !existsSync(source)) return undefined;
    return this.location(source, found.line);
  }

  /** Where a line of source is in a process that runs this bundle: in the bundle, or in a package outside it. */
  spansOf(source: SourceLine, bundle: string): CodeSpan[] {
    const path = resolve(source.file);
    const whole = { line: source.line, from: 0, to: Number.MAX_SAFE_INTEGER };
    const outside = [path, pathToFileURL(path).href].map((file) => ({ ...whole, file }));
    return [...outside, ...this.spansInBundle(source, bundle)];
  }

  protected spansInBundle({ file, line }: SourceLine, bundle: string): CodeSpan[] {
    const path = resolve(file);
    const spans: CodeSpan[] = [];
    const map = this.mapOf(bundle);
    const source = map.resolvedSources.findIndex((url) => pathOfUrl(url) === path);
    for (const [at, segments] of source < 0 ? [] : decodedMappings(map).entries()) {
      for (const [index, [column, from, originalLine]] of segments.entries()) {
        if (from !== source || originalLine !== line - 1) continue;
        const next = segments[index + 1];
        const to = next ? next[0] + 1 : Number.MAX_SAFE_INTEGER;
        spans.push({ file: pathToFileURL(bundle).href, line: at + 1, from: column + 1, to });
      }
    }
    return spans;
  }

  nameOfFile(file: string): string {
    return withSlashes(relative(dirname(realPath(this.module)), realPath(resolve(file))));
  }

  fileNamed(name: string): string {
    return shownPath(resolve(dirname(realPath(this.module)), name));
  }

  findCode(code: string, name: string): Location | undefined {
    const found = this.findFunction?.(code, name);
    return found && this.location(resolve(found.file), found.line);
  }

  protected isLibrary(file: string): boolean {
    return isDependency(file);
  }

  locate(stack: readonly StackFrame[]): (Location & { via?: Location }) | undefined {
    const [call, ...callers] = stack.flatMap((frame) => this.original(frame) ?? []);
    // Code that was evaluated from a string, as in another realm, has no file to show.
    const isUsers = ({ file, excerpt }: Location) => excerpt !== undefined && !this.isLibrary(file);
    const via = call && !isUsers(call) && callers.find(isUsers);
    return via ? { ...call, via } : call;
  }

  findLine(pattern: RegExp, from: Location = { file: this.module, line: 1 }): Location | undefined {
    const file = resolve(from.file);
    const isCode = (text: string) => !/^\s*(\/\/|\/?\*)/.test(text);
    const index = this.lines(file).findIndex(
      (text, at) => at + 1 >= from.line && isCode(text) && pattern.test(text),
    );
    return index < 0 ? undefined : this.location(file, index + 1);
  }
}
