import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { checkFile, game, project } from './project.ts';

test('the process that finds the usual `local` gives it to its own worlds too', async () => {
  const { path } = project({
    'game.mjs': game(
      'local: [{ lead: 7 }, { lead: 8 }], create: ({ local }) => (note(local?.lead), { x: 0 })',
      `import { appendFileSync } from 'node:fs';
      const note = (what) => appendFileSync(new URL('./log', import.meta.url), process.pid + ' ' + what + '\\n');
      const levels = fc.constant('only').map((level) => (note('sampled'), level));`,
    ).replace('local: [', 'levels, $&'),
  });
  const { report } = await checkFile(path('game.mjs'), { checks: ['repeat'], runs: 1, frames: 20 });
  expect(report.verdict).toBe('match');
  const notes = readFileSync(path('log'), 'utf8');
  const sampler = /^(\d+) sampled/m.exec(notes)?.[1];
  expect(notes).toContain(`${sampler} 7\n`);
  expect(notes).not.toContain('undefined');
});
