import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { check } from 'helio-verify';
import { onTestFinished } from 'vitest';
import { withSimulation } from '../../src/api/with-simulation.ts';
import { moduleOf } from '../../src/node/files/named-code.ts';
import { readReplay } from '../../src/node/files/replay-files.ts';
import { reproduce } from '../../src/verify/trial/reproduce.ts';
import { fromReplay } from '../../src/verify/trial/saved-failure.ts';

export const ROOT = join(import.meta.dirname, '..', '..');

export const fixture = (name) => join(ROOT, 'fixtures', name);

/** A folder for one test, inside the repository so that its files find the installed packages. */
export function project(files = {}) {
  mkdirSync(join(ROOT, '.helio'), { recursive: true });
  const folder = mkdtempSync(join(ROOT, '.helio', 'test-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name) => join(folder, name);
  const write = (name, text) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), text);
    return path(name);
  };
  for (const [name, text] of Object.entries(files)) write(name, text);
  return { folder, path, write };
}

/** The source of a counter that is sound unless `fields` replace some of it. */
export function game(fields = '', preamble = '') {
  return `import * as fc from 'fast-check';
${preamble}
export default {
  name: 'game',
  input: fc.integer({ min: 0, max: 3 }),
  create: () => ({ x: 0 }),
  step(world, input) { world.x += input; },
  ${fields}
};
`;
}

/**
 * A seeded `check` with no saved failures, which explores only if told to. `result` is that of the first check asked for.
 * With one check, it stops at the first fault.
 */
export async function checkFile(file, options = {}) {
  const report = await check(file, {
    seed: 1,
    explore: 0,
    bail: options.checks?.length === 1,
    out: project().folder,
    ...options,
  });
  return { report, result: report.checks.find((result) => result.check === options.checks?.[0]) };
}

export function checkSource(source, options) {
  return checkFile(project().write('game.mjs', source), options);
}

/** Whether a saved failure fails again in new processes. `replay` would go on to look for its cause. */
export async function reproduces(file) {
  const read = await readReplay(file);
  const { counterexample } = await withSimulation(moduleOf(read, file), {}, (context) =>
    reproduce(context, fromReplay(read, file)),
  );
  return (
    counterexample && {
      check: counterexample.trial.check,
      verdict: counterexample.fault.verdict,
      frame: counterexample.fault.frame,
    }
  );
}

export const lineAt = ({ file, line }) => readFileSync(file, 'utf8').split('\n')[line - 1];

export const CLI = join(ROOT, 'dist', 'cli', 'main.js');

/** Starts the command, or a TypeScript program. `done` gives its status and what it printed. */
export function start(program, args, { cwd = ROOT, env = {}, detached = false } = {}) {
  const loader = program === CLI ? [] : ['--import', import.meta.resolve('tsx')];
  const child = spawn(process.execPath, [...loader, program, ...args], {
    cwd,
    detached,
    env: {
      ...process.env,
      // Nothing here needs the network, and parsing certificates slows each start of Node.
      NODE_EXTRA_CA_CERTS: undefined,
      TSX_TSCONFIG_PATH: join(ROOT, 'tsconfig.json'),
      NO_COLOR: '1',
      ...env,
    },
  });
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'])
    child[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
  return { child, done: once(child, 'close').then(([status]) => ({ status, ...printed })) };
}

export function helio(cwd, ...args) {
  return start(CLI, args, { cwd }).done;
}
