import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkFile, helio, project, ROOT, start } from './verifier/project.ts';

const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const read = (page) => readFileSync(join(ROOT, page), 'utf8');

/** The check that finds the fault of each example that has one. */
const FOUND_BY = {
  crypt: { checks: ['repeat'], explore: undefined },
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

/** A block that starts with a file's name is that file. A text block after it shows what checking it prints. */
function examplesOf(page) {
  const blocks = Array.from(read(page).matchAll(/^```(\w+)\n([\s\S]*?)^```$/gm), ([, language, code]) => ({
    language,
    code,
  }));
  return blocks.flatMap(({ language, code }, index) => {
    if (language !== 'ts' && language !== 'js') return [];
    const name = code.match(/^\/\/ ([\w.-]+\.m?[jt]s)\n/)?.[1] ?? `example-${index}.mts`;
    const next = blocks[index + 1];
    return {
      name,
      code,
      cause: next?.language === 'text' ? next.code.match(/^ *cause +(.*)/m)?.[1] : undefined,
    };
  });
}

async function runExample({ name, cause }, { folder, path }) {
  if (cause) {
    const { result } = await checkFile(path(name), FOUND_BY[name.split('.')[0]] ?? { checks: ['repeat'] });
    expect(result.cause).toMatchObject({ confirmed: true, summary: expect.stringContaining(cause) });
  } else if (name.includes('.sim.')) {
    const { report } = await checkFile(path(name), { runs: 1, frames: 200 });
    expect(report).toMatchObject({ verdict: 'match', warnings: [] });
  } else {
    const [program, ...args] = name.includes('.test.')
      ? [join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run']
      : [path(name)];
    expect(await start(program, args, { cwd: folder }).done).toMatchObject({ status: 0 });
  }
}

describe.each(PAGES)('%s', (page) => {
  const examples = examplesOf(page);
  const files = Object.fromEntries(examples.map(({ name, code }) => [name, code]));
  const alias = Object.fromEntries(
    ['vitest', 'properties'].map((entry) => [`helio-verify/${entry}`, join(ROOT, 'src', entry, 'index.ts')]),
  );
  const config = `export default ${JSON.stringify({ resolve: { alias } })};`;

  test.each(examples)('$name does what the page says', (example) =>
    runExample(
      example,
      project(example.name.includes('.test.') ? { ...files, 'vitest.config.mjs': config } : files),
    ),
  );

  test('its links lead to pages and headings that exist', () => {
    for (const [, file, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)) {
      const target = file ? join(dirname(page), file) : page;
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

test("the README's example matches with the line that it suggests", async () => {
  const [{ name, code }] = examplesOf('README.md');
  const file = project().write(name, code.replace('world.fixedStep()', 'world.step(1 / 60)'));
  expect((await checkFile(file, { runs: 2 })).report.verdict).toBe('match');
});

test.each(['check', 'replay', 'record', 'compare'])(
  'the reference lists every option of `%s`',
  async (command) => {
    const flags = (await helio(ROOT, command, '--help')).stdout
      .match(/^ {2}--[\w-]+/gm)
      .map((flag) => flag.trim());
    for (const flag of flags) expect(read('docs/reference.md')).toContain(`| \`${flag}`);
  },
);
