import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { isFile } from '../files/paths.ts';

export type Installable = 'bun' | 'chromium' | 'firefox';

const COMMANDS: Record<Installable, readonly string[]> = {
  bun: ['bun'],
  // Chrome first: where both exist, Ubuntu's `chromium` is a snap, which is slow to start.
  chromium: ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser', 'microsoft-edge'],
  firefox: ['firefox-esr', 'firefox'],
};

const MACOS_APPS = {
  chromium: [
    'Google Chrome.app/Contents/MacOS/Google Chrome',
    'Chromium.app/Contents/MacOS/Chromium',
    'Microsoft Edge.app/Contents/MacOS/Microsoft Edge',
  ],
  firefox: ['Firefox.app/Contents/MacOS/firefox'],
};

const WINDOWS_PROGRAMS = {
  chromium: [
    'Google/Chrome/Application/chrome.exe',
    'Chromium/Application/chrome.exe',
    'Microsoft/Edge/Application/msedge.exe',
  ],
  firefox: ['Mozilla Firefox/firefox.exe'],
};

const executable = (command: string) => (process.platform === 'win32' ? `${command}.exe` : command);

/** Empty if it is not a folder that can be read. */
export function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}

export function onPath(command: string): string[] {
  const dirs = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  return dirs.map((dir) => resolve(dir, executable(command))).filter(isFile);
}

/** Bun's install script moves the binary out of its @oven package; if it did not run, it is still there. */
function bunFromNpm(dir: string): string[] {
  const modules = join(dir, 'node_modules');
  const linked = namesIn(join(modules, '.pnpm')).filter((name) => name.startsWith('bun@'));
  const scopes = [
    join(modules, '@oven'),
    join(modules, 'bun/node_modules/@oven'),
    ...linked.map((name) => join(modules, '.pnpm', name, 'node_modules/@oven')),
  ];
  return [
    join(modules, 'bun/bin/bun.exe'),
    ...scopes.flatMap((scope) => namesIn(scope).map((name) => join(scope, name, 'bin', executable('bun')))),
    ...(dirname(dir) === dir ? [] : bunFromNpm(dirname(dir))),
  ];
}

function usualPlaces(name: Installable): string[] {
  const { BUN_INSTALL, PROGRAMFILES, LOCALAPPDATA } = process.env;
  if (name === 'bun') return [join(BUN_INSTALL ?? join(homedir(), '.bun'), 'bin', executable('bun'))];
  const under = (roots: (string | undefined)[], paths: string[]) =>
    paths.flatMap((path) => roots.flatMap((root) => (root ? [join(root, path)] : [])));
  if (process.platform === 'darwin') {
    return under(['/Applications', join(homedir(), 'Applications')], MACOS_APPS[name]);
  }
  return under([PROGRAMFILES, process.env['PROGRAMFILES(X86)'], LOCALAPPDATA], WINDOWS_PROGRAMS[name]);
}

/** The files that may be this engine, the likeliest first. */
export function candidatesFor(name: Installable): string[] {
  const ofProject = name === 'bun' ? bunFromNpm(process.cwd()) : [];
  return [...ofProject, ...COMMANDS[name].flatMap(onPath), ...usualPlaces(name)].filter(isFile);
}
