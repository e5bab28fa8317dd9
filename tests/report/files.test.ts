import { readFileSync } from 'node:fs';
import { XMLParser } from 'fast-xml-parser';
import { expect, test } from 'vitest';
import { game, helio, project } from '../verifier/project.ts';

const QUICK = ['--seed', '1', '--runs', '2', '--frames', '20'];

test('the page sets a match with a warning apart, at the top and above its checks', async () => {
  const { folder, path } = project({
    'sound.mjs': game("name: 'sound'"),
    'deaf.mjs': game("name: 'deaf', step(world) { world.x++; }"),
  });
  const flags = [...QUICK, '--checks', 'repeat', '--html', 'report.html'];
  expect((await helio(folder, 'check', 'sound.mjs', 'deaf.mjs', ...flags)).status).toBe(0);
  const html = readFileSync(path('report.html'), 'utf8');
  const [top] = /<nav.*<\/nav>/s.exec(html);
  expect(top.replace(/<.*?>/g, '').split('\n').filter(Boolean)).toEqual([
    '⚠ deaf: match, with 1 warning',
    expect.stringMatching(/^the state ignores its inputs/),
    '✓ sound: match',
  ]);
  expect(html).toContain('2 simulations: 1 matched with warnings, 1 matched</title>');
  expect(html).toContain('<h2>deaf</h2>\n<span class="tag warned">⚠ match, with 1 warning</span>');
});

test("JUnit's test cases each have a time, and those add up to the suite's", async () => {
  const { folder, path } = project({ 'game.mjs': game() });
  expect((await helio(folder, 'check', 'game.mjs', ...QUICK, '--junit', 'junit.xml')).status).toBe(0);
  const parser = new XMLParser({
    ignoreAttributes: false,
    attributeNamePrefix: '',
    parseAttributeValue: true,
  });
  const { time, testcase } = parser.parse(readFileSync(path('junit.xml'))).testsuites.testsuite;
  expect(testcase.map((one) => Math.sign(one.time))).toEqual(testcase.map((one) => (one.skipped ? 0 : 1)));
  expect(testcase.reduce((sum, one) => sum + one.time, 0)).toBeCloseTo(time, 1);
});
