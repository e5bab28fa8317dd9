// Reads arguments as each system's shells hand them over.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { InvalidArgumentError } from 'commander';

export function number(text: string): number {
  if (!/^-?(\d+\.?\d*|\.\d+)$/.test(text)) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** PowerShell turns `bun,firefox` into `bun firefox`. An engine's path may have spaces of its own. */
function splitAtSpaces(item: string): string[] {
  const words = item.split(/\s+/);
  return !existsSync(item) && words.every((word) => /^\w+$/.test(word) || existsSync(word)) ? words : [item];
}

export function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((item) => (item.trim() ? splitAtSpaces(item.trim()) : []))];
}

export function frames(text: string): number[] {
  if (!/^\d+((\s*,\s*|\s+)\d+)*$/.test(text))
    throw new InvalidArgumentError(
      'It must be frame numbers, such as 1,60,600. Put the page before --images.',
    );
  return text.split(/[\s,]+/).map(Number);
}

export function shard(text: string): { index: number; count: number } {
  const [, index, count] = /^(\d+)\/(\d+)$/.exec(text) ?? [];
  if (!count) throw new InvalidArgumentError('It must look like 2/4.');
  return { index: Number(index), count: Number(count) };
}

/** Windows' shells leave `~` to the program, and so does any shell between quotes. */
export function fromHome(path: string): string {
  return /^~[\\/]/.test(path) && !existsSync(path) ? join(homedir(), path.slice(2)) : path;
}
