import { transformSync } from 'esbuild';
import { Unavailable } from '../../verify/context.ts';
import { describeBuildFailure } from '../bundle/load-errors.ts';

/** Keeps its frames from being taken for lines of the script as it was written. */
const OWN_ADDRESS = '//# sourceURL=minified.js';

/** The top level of a classic script is shared with the others, so its names stay, as they do with any minifier. */
function minifyCode(code: string, isModule: boolean): string {
  try {
    return transformSync(code, {
      minify: true,
      logLevel: 'silent',
      treeShaking: false,
      ...(isModule && { format: 'esm' }),
    }).code;
  } catch (error) {
    throw new Unavailable(
      `a script of the page could not be minified: ${describeBuildFailure(error as Error)}`,
    );
  }
}

export const minifyScript = (code: string, isModule: boolean) => minifyCode(code, isModule) + OWN_ADDRESS;

/** What follows it in its document stays on its own line. */
export function minifyInline(code: string, isModule: boolean): string {
  const minified = minifyCode(code, isModule).trimEnd();
  return minified + '\n'.repeat(Math.max(0, code.split('\n').length - minified.split('\n').length));
}
