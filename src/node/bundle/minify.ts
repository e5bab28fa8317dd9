import { type TransformOptions, transformSync } from 'esbuild';

/** One direct `eval` keeps esbuild from renaming anything around it, which in a real build is one module and not the game. */
const HIDDEN_EVAL = '__helioEval(';

/** Minifies code that is ready to run. Only with a `format` are the names of its top level changed too. */
export function minify(code: string, options: TransformOptions): { code: string; map: string } {
  const result = transformSync(code.replace(/(?<![\w$.])eval\(/g, HIDDEN_EVAL), {
    minify: true,
    logLevel: 'silent',
    ...options,
  });
  return { code: result.code.replaceAll(HIDDEN_EVAL, 'eval('), map: result.map };
}
