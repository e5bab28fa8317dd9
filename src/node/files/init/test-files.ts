import { OWN_CONFIG } from '../../bundle/vite/own-config.ts';
import type { ProjectSurvey, TestRunner } from './survey.ts';

export const RUN_TESTS: Record<TestRunner, string> = {
  vitest: 'npx vitest run',
  jest: 'npx jest',
  node: 'node --test',
};

const forVitest = (games: readonly string[]) => `import { verifySimulation } from 'helio-verify/vitest';

${games.map((game) => `verifySimulation(new URL('./${game}', import.meta.url));\n`).join('')}`;

const forJest = (games: readonly string[]) => `const { spawnSync } = require('node:child_process');

test.each(['${games.join("', '")}'])('%s is deterministic', (game) => {
  const options = { cwd: __dirname, shell: true, encoding: 'utf8' };
  const { status, stdout, stderr } = spawnSync(\`npx helio-verify check \${game}\`, options);
  if (status !== 0) throw new Error(stdout + stderr);
}, 600_000);
`;

const forNode = (games: readonly string[]) => `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { check, formatReport } from 'helio-verify';

for (const game of ['${games.join("', '")}']) {
  test(\`\${game} is deterministic\`, async () => {
    const report = await check(new URL(game, import.meta.url));
    assert.equal(report.verdict, 'match', formatReport(report, { color: false }));
  });
}
`;

/** The text of each file, by its name. `games` lie beside them. */
export function testFiles(
  { runner, isModule, plugin }: ProjectSurvey,
  games: readonly string[],
): Record<string, string> {
  const head = `// The same checks as tests. Run them with: ${RUN_TESTS[runner]}\n`;
  if (runner === 'node') return { 'game-test.mjs': head + forNode(games) };
  // Before version 30, Jest does not look for `.cjs` files.
  if (runner === 'jest') return { [isModule ? 'game.test.cjs' : 'game.test.js']: head + forJest(games) };
  return {
    'game.test.ts': head + forVitest(games),
    ...(plugin.status === 'to-write' && { 'vitest.config.mjs': OWN_CONFIG }),
  };
}
