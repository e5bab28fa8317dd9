import { readFileSync } from 'node:fs';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { portableCode } from '../../instrument/function-texts.ts';
import { atOrigin, type FindOrigin, originsIn, ownOrigins } from '../../instrument/origins.ts';
import { type ParsedScript, parseScript } from '../../instrument/script.ts';
import type { CodePosition } from '../../verify/reach/code-map.ts';
import { isFile, needsCompiling } from '../files/paths.ts';
import { shownPath } from '../files/source-lines.ts';
import { bundle } from './esbuild.ts';
import { isDependency } from './packages.ts';
import type { Project } from './project.ts';
import { fileAt, isUsersCode, readSourceMap, usersFileAt } from './users-code.ts';
import { fileOf } from './vite/program.ts';

/** One module of a game or of its packages. */
export interface GameModule {
  /** The file that it was made from. */
  readonly file: string;
  /** As Vite left it if it did, or else as it is on disk. */
  readonly code: string;
  readonly isOwn: boolean;
  /** Nothing if it cannot be parsed. If it is not valid, the bundler will say why. */
  parse(): Promise<ParsedScript | undefined>;
}

function readMapFile(address: string, script: string) {
  const file = fileURLToPath(new URL(address, pathToFileURL(script)));
  return isFile(file) ? { bytes: readFileSync(file), file } : undefined;
}

/** Reads and parses each module once, for all the bundles of a game. */
export class GameCode {
  /** Why some of the user's modules have no counters. */
  readonly warnings = new Set<string>();
  private readonly project: Project;
  private readonly keepsNames: boolean;
  private readonly modules = new Map<string, GameModule>();

  /** Without `keepsNames`, compiling may rename classes and functions, as minifying will anyway. */
  constructor(project: Project, keepsNames: boolean) {
    this.project = project;
    this.keepsNames = keepsNames;
  }

  /** Takes out the types, and what is newer than Node can run, as the project's tsconfig.json says. */
  private compile(file: string): Promise<string> {
    const sourcemap = { sourcemap: 'inline', sourcesContent: false, outfile: `${file}.js` } as const;
    return bundle({
      entryPoints: [file],
      bundle: false,
      format: undefined,
      keepNames: this.keepsNames,
      ...sourcemap,
    });
  }

  private parseAs(id: string, { file, isOwn }: GameModule, code: string): ParsedScript {
    // A package's own source map often leads to files that it does not ship, so its lines are named as installed.
    const isInstalled = isDependency(file) && !needsCompiling(file) && !this.project.vite?.code[id];
    const map = isInstalled ? undefined : readSourceMap(code, file, (address) => readMapFile(address, file));
    let findOrigin: FindOrigin = () => undefined;
    if (map) findOrigin = originsIn(code, map, isOwn ? usersFileAt : fileAt);
    else if (id === file) findOrigin = ownOrigins(code, shownPath(file));
    return parseScript({ file, code, forms: ['module', 'commonjs'], findOrigin, map });
  }

  private async parse(id: string, module: GameModule): Promise<ParsedScript | undefined> {
    const isAsWritten = this.project.vite?.code[id] === undefined;
    const compiled = async () => this.parseAs(id, module, await this.compile(id));
    const plain = async () => this.parseAs(id, module, module.code);
    const parsing = !isAsWritten ? plain() : needsCompiling(id) ? compiled() : plain().catch(compiled);
    return parsing.catch(({ message }) => {
      if (module.isOwn)
        this.warnings.add(`it is not known which lines of ${shownPath(module.file)} ran: ${message}`);
      return undefined;
    });
  }

  /** By its path, or by Vite's id for it. */
  module(id: string): GameModule {
    const known = this.modules.get(id);
    if (known) return known;
    const file = fileOf(id) ?? this.project.file;
    const text = this.project.vite?.code[id] ?? new TextDecoder().decode(readFileSync(id));
    let script: Promise<ParsedScript | undefined> | undefined;
    const module: GameModule = {
      file,
      code: text.startsWith('#!') ? `//${text.slice(2)}` : text,
      isOwn: isUsersCode(file),
      parse: () => (script ??= this.parse(id, module)),
    };
    this.modules.set(id, module);
    return module;
  }

  /** Those of the user's that have been read, in an order that does not depend on which the bundler asked for first. */
  async ownScripts(): Promise<ParsedScript[]> {
    const own = [...this.modules.keys()]
      .sort()
      .map((id) => this.module(id))
      .filter(({ isOwn }) => isOwn);
    return (await Promise.all(own.map(({ parse }) => parse()))).filter((script) => script !== undefined);
  }
}

/** Where the function with this text is. Of several, it is the one with this name. */
export function findFunction(
  scripts: readonly ParsedScript[],
  code: string,
  name: string,
): CodePosition | undefined {
  const found = scripts.flatMap((script) => {
    const sameLength = script.functions.filter(({ text }) => text.end - text.start === code.length);
    const portable = sameLength.length > 0 ? portableCode(script) : '';
    return sameLength
      .filter(({ text }) => portable.startsWith(code, text.start))
      .flatMap((one) => atOrigin(script.findOrigin, one.text, { name: one.name }));
  });
  return found.find((one) => one.name === name) ?? found[0];
}
