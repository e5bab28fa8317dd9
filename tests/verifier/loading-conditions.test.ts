import { afterEach, expect, test, vi } from 'vitest';
import { demanding, installed } from './packages.ts';
import { helio, project } from './project.ts';

afterEach(() => vi.unstubAllEnvs());

async function expectToLoad({ folder }) {
  const flags = ['--checks', 'repeat', '--runs', '1', '--frames', '20', '--seed', '1', '--json'];
  const { stdout, stderr } = await helio(folder, 'check', 'game.ts', ...flags);
  expect([stderr, JSON.parse(stdout).reason, JSON.parse(stdout).verdict]).toEqual(['', undefined, 'match']);
}

test.each([
  ['without Vite', {}],
  ['through Vite', { 'vite.config.mjs': 'export default {};', 'package.json': '{}' }],
])('a package is loaded once, whichever of its conditions Node matches: %s', async (_, files) => {
  vi.stubEnv('NODE_OPTIONS', '--conditions=server');
  const conditions = ['module-sync', 'node-addons', 'server'];
  const packages = conditions.map((name) => ({
    ...installed(name, 'export const registry = {};', {
      type: 'module',
      exports: { [name]: './index.js', default: './other.js' },
    }),
    [`node_modules/${name}/other.js`]: 'export const registry = {};',
  }));
  const imports = conditions
    .map((name, index) => `import { registry as r${index} } from '${name}';`)
    .join('');
  await expectToLoad(
    project({
      ...Object.assign({}, files, ...packages),
      ...installed('engine', `${imports} export const all = [r0, r1, r2];`),
      'game.ts': demanding(
        `${imports} import { all } from 'engine';`,
        '[r0, r1, r2].map((registry) => all.includes(registry))',
        [true, true, true],
      ),
    }),
  );
});

test.each([
  ['4.1.0', '', 'real'],
  ['4.1.0', 'extends: true,', 'alias'],
  ['5.0.0', '', 'alias'],
])(
  "with vitest %s, an inline project with `%s` gets the module that's %s",
  async (version, field, expected) => {
    await expectToLoad(
      project({
        'package.json': '{}',
        ...installed('vitest', '', { version }),
        ...installed('rules', "export default 'real';"),
        'alias.ts': "export default 'alias';",
        'vitest.config.mjs': `export default {
        resolve: { alias: { rules: import.meta.dirname + '/alias.ts' } },
        test: { projects: [{ ${field} test: { name: 'game' } }] },
      };`,
        'game.ts': demanding("import rules from 'rules';", 'rules', expected),
      }),
    );
  },
);
