import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { basename, join } from 'node:path';

/** A browser itself is far larger than any script that starts one. */
const MAX_SCRIPT_BYTES = 2 ** 16;
const SNAP = /\/snap\/bin\/([a-z][a-z\d-]*)/;

/** The snap that this command starts, if any. Ubuntu's `/usr/bin/firefox` is a script that leads to one. */
function snapOf(file: string): string | undefined {
  if (process.platform !== 'linux') return undefined;
  if (SNAP.test(file)) return basename(file).split('.')[0];
  const isSmall = (statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) <= MAX_SCRIPT_BYTES;
  const script = isSmall ? readFileSync(file, 'latin1') : '';
  return new RegExp(`^\\s*exec\\s+"?${SNAP.source}`, 'm').exec(script)?.[1];
}

/** Where to make a browser's temporary profile. A snap has a `/tmp` of its own, but shares its folder in the home with us. */
export function profileFolder(browser: string): string {
  const snap = snapOf(browser);
  if (snap === undefined) return tmpdir();
  const folder = join(homedir(), 'snap', snap, 'common');
  mkdirSync(folder, { recursive: true });
  return folder;
}
