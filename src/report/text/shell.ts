import { visible } from './visible.ts';

/** Text as one argument of a command that can be pasted: into a POSIX shell, or on Windows into PowerShell or cmd. */
export function quoteArgument(argument: string, platform: string = process.platform): string {
  if (/^(--[a-z-]+|[\p{L}\p{N}_./][\p{L}\p{N}_./:@+-]*)$/u.test(argument)) return argument;
  // What cmd misreads here at least stays within the quotes, which single ones would not see to.
  if (platform === 'win32') return `"${Array.from(argument, escapeForPowerShell).join('')}"`;
  if (visible(argument) !== argument) return `$'${Array.from(argument, escapeForBash).join('')}'`;
  // Double quotes mean the same to sh, cmd and PowerShell, as long as none of them finds anything to expand.
  if (!/["$`\\!%“”„]/.test(argument)) return `"${argument}"`;
  return `'${argument.replaceAll("'", "'\\''")}'`;
}

export function quotePath(path: string, platform?: string): string {
  return quoteArgument(path.startsWith('-') ? `./${path}` : path, platform);
}

/** A file that a browser has saved. The command reads `~` itself where the shell does not. */
export function quoteDownload(name: string): string {
  const quoted = quotePath(`Downloads/${name}`);
  return quoted.startsWith('Downloads') ? `~/${quoted}` : quotePath(`~/Downloads/${name}`);
}

/** Bytes and not `\u`, which depends on the shell's version and locale. */
function escapeForBash(character: string): string {
  if (character === "'" || character === '\\') return `\\${character}`;
  if (visible(character) === character) return character;
  const encodable = character.replace(/\p{Cs}/u, '\ufffd');
  return encodeURIComponent(encodable).replaceAll('%', '\\x');
}

function escapeForPowerShell(character: string): string {
  // cmd would end the quotes at the one, and expand a variable at the other.
  if (visible(character) !== character || '"%'.includes(character))
    return `$([char]${character.charCodeAt(0)})`;
  return /[$`“”„]/.test(character) ? `\`${character}` : character;
}

/** A failure's file with its flags, as the arguments of `replay`. */
export function replayArguments(quotedFile: string, flags: readonly string[] = []): string {
  return [quotedFile, ...flags.map((flag) => quoteArgument(flag))].join(' ');
}

export function replayCommand(file: string, flags?: readonly string[]): string {
  return `npx helio-verify replay ${replayArguments(quotePath(file), flags)}`;
}
