import { Unavailable } from '../../verify/context.ts';
import { describeBuildFailure } from '../bundle/load-errors.ts';
import { minify } from '../bundle/minify.ts';
import { readMarkup } from './markup.ts';

/** Keeps its frames from being taken for lines of the script as it was written. */
const OWN_ADDRESS = '//# sourceURL=minified.js';

/** The top level of a classic script is shared with the others, so its names stay, as they do with any minifier. */
function minifyCode(code: string, isModule: boolean): string {
  try {
    return minify(code, { treeShaking: false, ...(isModule && { format: 'esm' }) }).code;
  } catch (error) {
    throw new Unavailable(
      `a script of the page could not be minified: ${describeBuildFailure(error as Error)}`,
    );
  }
}

export const minifyScript = (code: string, isModule: boolean) => minifyCode(code, isModule) + OWN_ADDRESS;

/** Each inline script still begins on its own line. */
export function minifyDocument(html: string): string {
  const inline = readMarkup(html).scripts.filter(({ src }) => src === undefined);
  return inline.reduceRight((text, { start, end, isModule }) => {
    const code = text.slice(start, end);
    const minified = minifyCode(code, isModule).trimEnd();
    const linesLost = Math.max(0, code.split('\n').length - minified.split('\n').length);
    return text.slice(0, start) + minified + '\n'.repeat(linesLost) + text.slice(end);
  }, html);
}
