import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';

const project = fileURLToPath(new URL('../..', import.meta.url));

const sourceFor = (runner) => `import { describe, test } from '${runner}';
import * as fc from 'fast-check';
import { propertyTests } from 'helio-verify/properties';
const { property } = propertyTests(test, import.meta.url);
const below = (name, limit) => property(name, { n: fc.nat() }, ({ n }) => n < limit);
below('stays inside', 10);
below('stays inside after a load', 20);
below('the ball stays inside', 30);
describe('with (two) players', () => below('${runner === 'vitest' ? 'stays inside' : 'stays'}', 40));
below('has\\ntwo lines', 50);
property('is slow', {}, () => new Promise((done) => setTimeout(done, 50)), { share: 0.01 });
`;

// The printed command is for a POSIX shell.
test.skipIf(process.platform === 'win32').each([
  ['vitest', 'npx vitest run --testTimeout 10'],
  ['node:test', 'node --test --test-reporter spec'],
])(
  "under %s, each printed command runs its own property alone, and the runner's time limit ends none",
  (runner, all) => {
    const cwd = mkdtempSync(join(tmpdir(), 'helio-printed-'));
    onTestFinished(() => rmSync(cwd, { recursive: true, force: true }));
    mkdirSync(join(cwd, 'node_modules'));
    symlinkSync(project, join(cwd, 'node_modules/helio-verify'));
    for (const name of ['vitest', 'fast-check', '.bin'])
      symlinkSync(join(project, 'node_modules', name), join(cwd, 'node_modules', name));
    writeFileSync(join(cwd, 'walls.test.mjs'), sourceFor(runner));

    const inherited = Object.entries(process.env).filter(
      ([name]) => !/^(HELIO_|VITEST|FORCE_COLOR|GITHUB_)/.test(name),
    );
    function paste(command) {
      const env = { ...Object.fromEntries(inherited), NO_COLOR: '1' };
      const { stdout, stderr } = spawnSync('sh', ['-c', command], { cwd, env, encoding: 'utf8' });
      const output = stdout + stderr;
      expect(output).not.toMatch(/leads to no case|timed out/);
      const printed = output.matchAll(/^ *n: (\d+)\n[\s\S]*?(HELIO_SEED=.*)$/gm);
      return new Map(Array.from(printed, ([, n, again]) => [Number(n), again]));
    }

    const commands = paste(`HELIO_SEED=1 ${all}`);
    expect([...commands.keys()].sort()).toEqual([10, 20, 30, 40, 50]);
    for (const n of [10, 40, 50]) expect([...paste(commands.get(n))]).toEqual([[n, commands.get(n)]]);
  },
);
