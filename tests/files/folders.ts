import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { ROOT } from '../verifier/project.ts';

/** The content of every file under a folder, by its path from there. */
export function contents(folder) {
  const names = readdirSync(folder, { recursive: true }).filter((name) =>
    statSync(join(folder, name)).isFile(),
  );
  return Object.fromEntries(
    names.sort().map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name), 'latin1')]),
  );
}

/** A home folder that is in no repository. The packages are installed above it. */
export function home() {
  const top = mkdtempSync(join(tmpdir(), 'helio-home-'));
  onTestFinished(() => rmSync(top, { recursive: true, force: true }));
  symlinkSync(join(ROOT, 'node_modules'), join(top, 'node_modules'), 'junction');
  mkdirSync(join(top, 'me'));
  return join(top, 'me');
}

export const QUICK = ['--runs', '1', '--frames', '20', '--seed', '1'];
