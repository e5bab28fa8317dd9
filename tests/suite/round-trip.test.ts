import { spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { blocksOf, missingLines } from '../support/manual.ts';

const project = fileURLToPath(new URL('../..', import.meta.url));

const COPIED = [
  'package.json',
  'tsconfig.json',
  'vitest.config.ts',
  'src',
  'properties',
  'fixtures/counterexamples.json',
];

let copy: string;

function breakCopy(file: string, sound: string, broken: string): void {
  const source = readFileSync(join(copy, file), 'utf8');
  expect(source).toContain(sound);
  writeFileSync(join(copy, file), source.replace(sound, broken));
}

function paste(command: string) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(HELIO_|VITEST|FORCE_COLOR|GITHUB_)/.test(name),
  );
  const env = { ...Object.fromEntries(inherited), NO_COLOR: '1' };
  const { status, stdout, stderr } = spawnSync('sh', ['-c', command], { cwd: copy, env, encoding: 'utf8' });
  const printed = stderr.matchAll(/^Error: .*:\n {2}(.*)\nWhat went wrong:\n[\s\S]*?^ {2}(HELIO_SEED=.*)$/gm);
  const failures = [...printed].map(([, text, again]) => ({ text, command: again as string }));
  return { status, output: stdout + stderr, failures };
}

// The printed command is for a POSIX shell.
describe.skipIf(process.platform === 'win32')('in a copy of the project with two faults', () => {
  let failures: ReturnType<typeof paste>['failures'];

  beforeAll(() => {
    copy = mkdtempSync(join(tmpdir(), 'helio-round-trip-'));
    for (const path of COPIED) cpSync(join(project, path), join(copy, path), { recursive: true });
    symlinkSync(join(project, 'node_modules'), join(copy, 'node_modules'));
    breakCopy('src/kernel/isle/glimmer-isle.ts', "dependencies: ['move']", "before: ['move']");
    breakCopy('src/kernel/slot-map.ts', 'handle.generation + 1', 'handle.generation');
    const files = 'properties/clamp.test.ts properties/storage.test.ts';
    ({ failures } = paste(`HELIO_SEED=5 npx vitest run ${files} -t 'on floats|the world agrees'`));
  });

  afterAll(() => rmSync(copy, { recursive: true, force: true }));

  test.each([
    [
      'a shrunk case whose name needs quoting',
      /PATH=\d+(:\d+)+ .*cube'\\''s x/,
      'inputs: 241 × {dx: 1, dz: 0}',
    ],
    ['a stored case', /PATH=stored:0 .*independent model/, 'inputs: 241 × {dx: 1, dz: 0}'],
    ['a sequence of commands', /PATH=[\d:]+@\S+ .*the world agrees/, 'insert(), remove(0), insert()'],
  ])('pasting the command printed for %s shows the same minimal case', (_, pattern, minimal) => {
    const failure = failures.find(({ command }) => pattern.test(command));
    expect(failure?.text).toBe(minimal);
    const again = paste(failure?.command as string);
    expect(again.status).toBe(1);
    expect(again.failures).toEqual([failure]);
    expect(again.output).toMatch(/Tests +1 failed \| \d+ skipped/);
  });

  test('the README shows what its seed prints', () => {
    const { code } = blocksOf('README.md').find(({ language }) => language === 'text');
    const { output } = paste(
      `${/HELIO_SEED=\d+/.exec(code)} npx vitest run properties/clamp.test.ts -t 'on floats.*after every step'`,
    );
    expect(missingLines(output, code.split('\n')), output).toEqual([]);
  });

  test('a malformed setting fails the run with its name', () => {
    const { status, output } = paste('HELIO_RUNS=many npx vitest run properties/time.test.ts');
    expect(status).toBe(1);
    expect(output).toContain('HELIO_RUNS must be a whole number');
  });
});
