import { expect, test } from 'vitest';
import { project, start } from '../../verifier/project.ts';
import { instrument } from './instrument.ts';
import { summarise } from './report.ts';

const FILES = {
  'src/protocol/wire.ts': '',
  'src/node/killed.ts': `const isKilled: boolean = true;
if (isKilled)
  process.kill(process.pid, 'SIGKILL');
console.log('never');`,
  'src/node/page/unloaded.ts': 'export const one = 1;',
};

test('a process that is killed counts, and a file that never loaded counts as uncovered', async () => {
  const { folder, path } = project(FILES);
  const readCoverage = instrument(folder, ['src/node'], folder);
  const meets = (thresholds) => summarise(readCoverage(), thresholds, folder).isMet;
  expect(meets({ 'src/node': 0 })).toBe(false);

  await start(path('src/node/killed.ts'), []).done;
  expect(summarise(readCoverage(), { 'src/node': 60 }, folder).text).toMatch(
    /^src\/node +75.00% +3\/4\nsrc\/node\/page +0.00% +0\/1\n\nsrc\/node\/\*\* +60.00% +3\/5 +meets 60%$/,
  );
  expect(meets({ 'src/node': 60 })).toBe(true);
  expect(meets({ 'src/node': 61 })).toBe(false);
  expect(meets({ 'src/node': 60, 'src/node/page': 0 })).toBe(false);
  expect(meets({ 'src/node': 60, 'src/renamed': 0 })).toBe(false);
});
