// Follows each page of the manual from top to bottom, as its reader would.
import { execSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { engineOrSkip } from './engines/available.ts';
import { blocksOf, edited, filesOf, linksOf, missingLines, PAGES, read } from './support/manual.ts';
import { checkFile, helio, project, ROOT, start } from './verifier/project.ts';

/** The games that the first pages leave, which later pages go on with. */
const STARTED = Object.assign({}, ...PAGES.filter((page) => page.includes('/start/')).map(filesOf));

/** vitest loads the source, as the other tests do. */
const VITEST_CONFIG = `import config from './vitest.config.mjs';
export default { ...config, resolve: { alias: ${JSON.stringify({
  'helio-verify/vitest': join(ROOT, 'src/vitest/index.ts'),
  'helio-verify/properties': join(ROOT, 'src/properties/index.ts'),
})} } };`;

const GIT = {
  GIT_CONFIG_GLOBAL: '/dev/null',
  EMAIL: 'a@example.com',
  GIT_AUTHOR_NAME: 'a',
  GIT_COMMITTER_NAME: 'a',
};

/** Runs a command, which has to print `shown`, and to fail if that has a fault in it. */
async function runCommand(command, shown, { folder }, context) {
  if (command.startsWith('git '))
    return execSync(`git init && ${command}`, {
      cwd: folder,
      env: { ...process.env, ...GIT },
      stdio: 'pipe',
    });
  const [npx, name, ...args] = command.split(' ');
  expect([npx, name]).toEqual(['npx', 'helio-verify']);
  if (/index\.html|\.page\./.test(command)) await engineOrSkip('chromium', context);
  const { status, stdout, stderr } = await helio(
    folder,
    ...args,
    ...(args[0] === 'check' ? ['--seed', '1'] : []),
  );
  expect(missingLines(stdout, shown), stdout + stderr).toEqual([]);
  expect(status, stdout + stderr).toBe(shown.some((line) => line.startsWith('✗')) ? 1 : 0);
}

async function runFile(name, made, context) {
  if (/\.(sim|page)\./.test(name)) {
    if (name.includes('.page.')) await engineOrSkip('chromium', context);
    const { report } = await checkFile(made.path(name), { runs: 1, frames: 200 });
    return expect(report).toMatchObject({ verdict: 'match', warnings: [] });
  }
  const [program, ...args] = name.includes('.test.')
    ? [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', '-c', made.write('aliased.mjs', VITEST_CONFIG)]
    : [made.path(name)];
  expect(await start(program, args, { cwd: made.folder }).done).toMatchObject({ status: 0 });
}

/** What a reader does with a block of each language. */
const FOLLOW = {
  async console({ code }, made, context) {
    for (const part of code.split(/^\$ /m).slice(1)) {
      const [command, ...shown] = part.split('\n');
      await runCommand(command, shown, made, context);
    }
  },
  diff: ({ name, code }, { path, write }) => write(name, edited(readFileSync(path(name), 'utf8'), code)),
  async yaml({ code }, made, context) {
    for (const [, command] of code.matchAll(/run: (npx .*)/g)) await runCommand(command, [], made, context);
  },
};

/** These need a clone, an installed package or a player, so the test that has one reads them from the page. */
const RUN_ELSEWHERE = {
  'README.md': { sh: 'tests/package/installed.test.ts', text: 'tests/suite/round-trip.test.ts' },
  'docs/guides/real-matches.md': { html: 'tests/pages/recipes.test.ts' },
};

describe.each(PAGES)('%s', (page) => {
  const blocks = blocksOf(page).filter(({ language }) => !RUN_ELSEWHERE[page]?.[language]);

  if (blocks.length > 0)
    test('its examples do what it says', { timeout: 300_000 }, async (context) => {
      const made = project({ 'vitest.config.mjs': 'export default {};', ...STARTED });
      const toRun = [];
      for (const [index, block] of blocks.entries()) {
        const { language, code, name = `example-${index}.mts` } = block;
        if (language in FOLLOW) await FOLLOW[language](block, made, context);
        else {
          expect(['ts', 'js', 'html']).toContain(language);
          made.write(name, code);
          const isInCommand = blocks.some(
            (other) => other.language === 'console' && other.code.includes(` ${name}`),
          );
          if (!block.name) await runFile(name, made, context);
          else if (!isInCommand && !name.includes('.config.')) toRun.push(name);
        }
      }
      for (const name of toRun) await runFile(name, made, context);
    });

  test('its links lead to files and headings that exist', () => {
    for (const { target, anchor } of linksOf(page)) {
      expect(existsSync(join(ROOT, target)), target).toBe(true);
      if (!anchor) continue;
      const anchors = Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, title]) =>
        title
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
      expect(anchors, target).toContain(anchor);
    }
  });
});

test('the README links to every page', () => {
  for (const page of PAGES.slice(1)) expect(read('README.md')).toContain(`](${page})`);
});

/** The check that finds each kind of fault, if `repeat` does not. */
const FOUND_BY = {
  'incomplete-save': { checks: ['restore'] },
  'variable-step': { checks: ['pacing'] },
  locale: { checks: ['locale'] },
  'local-state': { checks: ['local'] },
  'view-write': { checks: ['view'] },
  'lossy-input': { checks: ['wire'] },
  build: { checks: ['build'] },
  'engine-math': { checks: ['engines'], engines: ['quickjs'] },
  'sort-order': { checks: ['engines'], engines: ['quickjs'] },
};

test.each(readdirSync(join(ROOT, 'examples/faults')))('examples/faults/%s has that fault', async (name) => {
  const [kind] = name.split('.');
  expect(read('docs/guides/fixing-faults.md')).toContain(`[\`${kind}\`](../../examples/faults/${name})`);
  const { result } = await checkFile(
    join(ROOT, 'examples/faults', name),
    FOUND_BY[kind] ?? { checks: ['repeat'] },
  );
  expect(result.cause).toMatchObject({ confirmed: true, kind });
});

test.each(readdirSync(join(ROOT, 'examples/recipes')).filter((name) => !name.endsWith('.test.cjs')))(
  'examples/recipes/%s passes',
  (name, context) => {
    const files = [name, 'pong.sim.ts'].map((file) => [file, read(`examples/recipes/${file}`)]);
    return runFile(name, project(Object.fromEntries(files)), context);
  },
);

test.each(['check', 'replay', 'record', 'compare'])(
  'the reference lists every option of `%s`',
  async (command) => {
    const flags = (await helio(ROOT, command, '--help')).stdout
      .match(/^ {2}--[\w-]+/gm)
      .map((flag) => flag.trim());
    for (const flag of flags) expect(read('docs/reference/command.md')).toContain(`\`${flag}`);
  },
);
