const FOLDERS = /(^|\/)(node_modules|bower_components|vendors?|third[-_]?party)\//i;
const MINIFIED_NAME = /[.-]min\.[cm]?js$/i;
/** With no more after it than a version, or the name of one of its builds. */
const NAMES =
  /(^|\/)(jquery|phaser|pixi|three|p5|matter|howler|underscore|lodash)([.-](v?\d+|module|core|esm|umd|slim|legacy|sound))*\.m?js$/i;
/** The smallest of those has several times as many. */
const NAMED_CHARS = 10_000;
const LARGE_CHARS = 500_000;
/** The mean length of a line, past which a file has been minified. */
const MINIFIED_CHARS = 250;

/**
 * Whether a page's script is somebody else's. It is then left out of the reach, and a cause in it also names the user's
 * line that led there. A page has no package.json to say, so this goes by its path and its looks.
 */
export function looksLikeLibrary(path: string, text: string): boolean {
  const isMinified = text.length > 1000 && text.length / text.split('\n').length > MINIFIED_CHARS;
  return (
    FOLDERS.test(path) ||
    MINIFIED_NAME.test(path) ||
    (NAMES.test(path) && text.length > NAMED_CHARS) ||
    text.startsWith('/*!') ||
    text.length > LARGE_CHARS ||
    isMinified
  );
}
