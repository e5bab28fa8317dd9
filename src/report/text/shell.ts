import { visible } from './visible.ts';

/** A path as one argument of a command that can be pasted. */
export function quotePath(path: string): string {
  const argument = path.startsWith('-') ? `./${path}` : path;
  if (/^[\p{L}\p{N}_./][\p{L}\p{N}_./:@+-]*$/u.test(argument)) return argument;
  if (visible(argument) !== argument) return `$'${Array.from(argument, escapeForBash).join('')}'`;
  // Double quotes mean the same to sh, cmd and PowerShell, as long as none of them finds anything to expand.
  if (!/["$`\\!%“”„]/.test(argument)) return `"${argument}"`;
  return `'${argument.replaceAll("'", "'\\''")}'`;
}

/** Bytes and not `\u`, which depends on the shell's version and locale. */
function escapeForBash(character: string): string {
  if (character === "'" || character === '\\') return `\\${character}`;
  if (visible(character) === character) return character;
  const encodable = character.replace(/\p{Cs}/u, '\ufffd');
  return encodeURIComponent(encodable).replaceAll('%', '\\x');
}

export function replayCommand(file: string): string {
  return `npx helio-verify replay ${quotePath(file)}`;
}
