import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { encodedMap } from '@jridgewell/trace-mapping';
import { getOrInsert } from '../../contract/get-or-insert.ts';
import type { StackFrame } from '../../protocol/experiment.ts';
import type { CodeSpan, SourceLine } from '../../protocol/holding.ts';
import { DEFINITION_PATH } from '../../protocol/page.ts';
import { isInside, isMarkup } from '../files/paths.ts';
import { scratchFile } from '../files/scratch.ts';
import { SourceLines } from '../files/source-lines.ts';
import { looksLikeLibrary } from './libraries.ts';
import { sourceMapOf } from './page-scripts.ts';
import { ORIGINS, type Serving, type Site } from './site.ts';
import { pathOf } from './site-files.ts';
import { decodeMarkup, decodeText } from './text-files.ts';

const SERVINGS = Object.keys(ORIGINS) as Serving[];

/** Turns positions in a page's scripts into lines of source. */
export class PageLines extends SourceLines {
  private readonly site: Site;
  private readonly definitionBundle: string | undefined;
  /** For each script's URL: its file, or a name for it as it is served, with its source map beside that. */
  private readonly onDisk = new Map<string, { file: string; isMapped: boolean } | undefined>();
  private readonly libraries = new Set<string>();

  constructor(module: string, site: Site, definitionBundle: string | undefined) {
    super(module);
    this.site = site;
    this.definitionBundle = definitionBundle;
    if (definitionBundle) this.addBundle(definitionBundle);
  }

  private findOnDisk(path: string, serving: Serving) {
    const { site, definitionBundle } = this;
    if (path === DEFINITION_PATH && definitionBundle) return { file: definitionBundle, isMapped: true };
    const found = site.files.read(path);
    if (!found || isMarkup(found.file)) return found && { file: found.file, isMapped: false };
    const map = sourceMapOf(site.files, path);
    if (!map) {
      if (looksLikeLibrary(path, found.bytes.toString())) this.libraries.add(found.file);
      return { file: found.file, isMapped: false };
    }
    const file = scratchFile('page.js');
    const asItIs = { ...encodedMap(map), sourceRoot: '', sources: map.resolvedSources };
    writeFileSync(`${file}.map`, site.changedMap(path, serving) ?? JSON.stringify(asItIs));
    this.addBundle(file);
    return { file, isMapped: true };
  }

  private scriptAt(url: string) {
    const installed = this.site.installedFiles.get(url);
    if (installed) return { file: installed, isMapped: false };
    const serving = SERVINGS.find((one) => url.startsWith(`${ORIGINS[one]}/`));
    return serving && getOrInsert(this.onDisk, url, () => this.findOnDisk(new URL(url).pathname, serving));
  }

  protected override decode(bytes: Buffer, file: string): string {
    return isMarkup(file) ? decodeMarkup(bytes) : decodeText(bytes, this.site.encodingOfFile(resolve(file)));
  }

  protected override isLibrary(file: string): boolean {
    return super.isLibrary(file) || this.libraries.has(resolve(file));
  }

  override locate(stack: readonly StackFrame[]): ReturnType<SourceLines['locate']> {
    return super.locate(
      stack.flatMap((frame) => {
        const script = this.scriptAt(frame.file);
        return script ? { ...frame, file: script.file } : [];
      }),
    );
  }

  /** Where a line of source is in a tab: in its own file, and in any script that was built from it. */
  spansInTab(source: SourceLine, serving: Serving): CodeSpan[] {
    const { site } = this;
    const [file, origin] = [resolve(source.file), ORIGINS[serving]];
    const own = site.files.folders
      .filter((folder) => isInside(folder, file))
      .map((folder) => site.files.base.slice(0, -1) + pathOf(folder, file));
    const whole = { line: source.line, from: 0, to: Number.MAX_SAFE_INTEGER };
    const installed = [...site.installedFiles].flatMap(([url, other]) =>
      other === file ? { ...whole, file: url } : [],
    );
    const built = [DEFINITION_PATH, ...site.scriptPaths].flatMap((path) => {
      const script = this.scriptAt(origin + path);
      const spans = script?.isMapped ? this.spansInBundle(source, script.file) : [];
      return spans.map((span) => ({ ...span, file: origin + path }));
    });
    // A folder's address gives its index.
    const paths = own.flatMap((path) => [path, path.replace(/index\.html$/, '')]);
    return [
      ...[...new Set(paths)].map((path) => ({ ...whole, file: origin + path })),
      ...installed,
      ...built,
    ];
  }
}
