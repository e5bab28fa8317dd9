/**
 * A bundle is strict code, and CommonJS without `"use strict"` is not. So such a module is compiled by itself, and the
 * bundle holds it as text, with a module in its place that calls it and bundles what it requires.
 */

import { dirname } from 'node:path';
import { compileFunction } from 'node:vm';
import type { BuildOptions } from 'esbuild';
import { build } from './esbuild.ts';
import { isDeclaredModule } from './packages.ts';

const PARAMETERS = ['exports', 'require', 'module'];
const SCRIPTS = '__helioScripts';

export function isSloppyScript(file: string, code: string): boolean {
  try {
    // Nothing else may have a `with` statement.
    return (
      /\.c?js$/.test(file) &&
      Boolean(compileFunction(`${code}\nwith(0);`, PARAMETERS)) &&
      !isDeclaredModule(file)
    );
  } catch {
    return false;
  }
}

/** The sloppy modules of one bundle. */
export class SloppyScripts {
  private readonly options: BuildOptions;
  private readonly scripts = new Map<string, { code: string; map: string }>();

  /** `options` say how the bundle's other code is compiled, and where it is written. */
  constructor(options: BuildOptions) {
    this.options = options;
  }

  /** Gives the module to bundle in its place. */
  async add(file: string, contents: string): Promise<string> {
    const { outputFiles = [], metafile } = await build({
      ...this.options,
      stdin: { contents, sourcefile: file, resolveDir: dirname(file) },
      ...{ format: 'cjs', platform: 'neutral', external: ['*'], treeShaking: false, metafile: true },
      supported: { ...this.options.supported, 'dynamic-import': false },
    });
    const [code = '', map = ''] = outputFiles.map(({ text }) => text).reverse();
    this.scripts.set(file, { code, map });
    const required = Object.values(metafile?.outputs ?? {}).flatMap(({ imports }) => imports);
    const cases = new Set(
      required.map(({ path }) => `case ${JSON.stringify(path)}: return require(${JSON.stringify(path)});`),
    );
    // Within `try`, a module that is missing is an error only once it is required, as in Node.
    const require = `(id) => { try { switch (id) { ${[...cases].join(' ')} } return require(id); } finally {} }`;
    return `${SCRIPTS}[${JSON.stringify(file)}].call(exports, exports, ${require}, module);`;
  }

  /**
   * The code that compiles them all and hands each the bundle's variables `shared`, and the sections for the bundle's
   * source map. In Node's stacks they are lines of the bundle at `url`, from `firstLine` on.
   */
  link(
    shared: readonly string[],
    url: string | undefined,
    firstLine: number,
    finish: (code: string) => string,
  ) {
    let line = firstLine;
    const sections: string[] = [];
    const fields = [...this.scripts]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([file, { code, map }]) => {
        const text = JSON.stringify(
          `(${shared.join()}) => function (${PARAMETERS.join()}) {\n${finish(code)}\n}`,
        );
        const where = JSON.stringify({ filename: url, lineOffset: line });
        sections.push(`{"offset":{"line":${line + 1},"column":0},"map":${map}}`);
        line += code.split('\n').length + 2;
        const compiled = url
          ? `require("node:vm").runInThisContext(${text}, ${where})`
          : `(0, eval)(${text})`;
        return `${JSON.stringify(file)}: ${compiled}(${shared.join()})`;
      });
    return { code: `const ${SCRIPTS} = { ${fields.join(', ')} };`, sections };
  }
}
