import { execFileSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { alignColumns } from '../../src/report/terminal/columns.ts';
import { plain } from '../../src/report/terminal/palette.ts';
import { formatCheck, formatReport } from '../../src/report/terminal.ts';
import { quotePath } from '../../src/report/text/shell.ts';
import { describeLoss } from '../../src/verify/cause/save-words.ts';
import type { Cause, Failed } from '../../src/verify/results/report.ts';
import { awkwardText, failure, report, reportFullOf } from './samples.ts';

const PLAIN = { color: false };
const textOf = (changes: Partial<Failed>) =>
  plain(formatCheck(report({ checks: [failure(changes)] }), failure(changes)));

const RANDOM: Cause = {
  kind: 'ambient-random',
  confirmed: true,
  summary: '`Math.random` steers',
  fix: 'seed it',
  file: 'node_modules/steer/index.js',
  line: 31,
  excerpt: { firstLine: 30, lines: ['function wander() {', '\treturn Math.random();', '}'] },
  via: { file: 'src/boid.ts', line: 9 },
  call: { name: 'Math.random', arguments: [], expected: '0.25', actual: '0.5' },
};

test('a whole report', () => {
  const cause: Cause = {
    kind: 'incomplete-save',
    confirmed: true,
    summary: 'the save leaves out `cooldown`',
    fix: 'save it',
    fields: [{ path: 'cooldown', before: '20', after: '0', how: 'changed' }],
  };
  const checks = [
    { check: 'repeat', verdict: 'match', runs: 37 },
    { check: 'interleave', verdict: 'skipped', runs: 0, reason: 'one world only' },
    failure({ cause }),
    failure({ check: 'pacing', sameAs: 'restore', cause }),
    { check: 'engines', verdict: 'match', runs: 1, note: 'QuickJS' },
  ] as const;
  const whole = report({ checks: [...checks], cases: 37, stopped: 'time', warnings: ['it ignores `up`'] });
  expect(formatReport(whole, PLAIN)).toBe(`shooter   seed 7

✓ repeat       match     37 cases
- interleave   skipped   one world only

✗ restore      diverged at frame 2   (case 3 of 100, shrunk from 600 frames to 2)

  level "default", seed 0
  frames 1-2   { fire: true }     saved and loaded after frame 1

               straight through   after loading
  shots        1                  2

  shows   1 frame after the save
  cause   the save leaves out \`cooldown\`
  lost    field      before saving   after loading
          cooldown   20              0               changed
  fix     save it
  again   npx helio-verify replay .helio/shooter/3f9a1c.replay.json

✗ pacing       diverged at frame 2   (the same fault as in restore)
✓ engines      match     1 case; QuickJS

warning   it ignores \`up\`

✗ diverged   (37 of 100 cases in 1.2 s, stopped early: time ran out, 1 check skipped)`);
});

test('a cause comes with its line, the line that led there and both results', () => {
  expect(textOf({ cause: RANDOM })).toContain(`
  cause   \`Math.random\` steers
  at      node_modules/steer/index.js:31
          │ return Math.random();
  via     src/boid.ts:9
  call    Math.random()
          straight through   0.25
          after loading      0.5
  fix     seed it`);
});

test.each<[Partial<Failed>, RegExp]>([
  [{ cause: { ...RANDOM, confirmed: false } }, /cause +\(unconfirmed\) `Math.*\n +suspect /],
  [{ cause: RANDOM, otherCauses: [{ ...RANDOM, summary: 'the clock' }] }, /also +the clock/],
  [{ moreFaults: true }, /more faults remain/],
  [{ reproduced: { failures: 2, attempts: 5 } }, /failed in 2 of 5 runs/],
  [{ saveFrames: [2] }, /at once/],
  [{ frame: 9, saveFrames: [1, 6, 12] }, /3 frames after the last save/],
  [{ moreDifferences: 4 }, /and 4 more fields/],
  [{ differences: [{ path: '', expected: '1', actual: '2', scale: 'large' }] }, /\(value\) +1 +2\n/],
  [
    { differences: [{ path: 'x', expected: '1', actual: '1.0', scale: 'last-bits', ulps: 2 }] },
    /last bits \(2 ulps\)/,
  ],
  [{ differences: [{ path: 'x', expected: 'a', actual: 'b', change: 'reordered' }] }, /x +a +b +reordered/],
  [
    { otherWorlds: [{ level: 'cave', seed: 4, inputs: [{ frames: 3, input: -0 }] }] },
    /"cave", seed 4, 3 frames\s+frames 1-3 +-0/,
  ],
  [
    { verdict: 'violated', invariant: 'in court', state: [{ path: 'y', value: '11' }] },
    /"in court"\s+state +y +11/,
  ],
  [
    { verdict: 'crashed', reason: 'it threw\nboom', thrownAt: { file: 'a.ts', line: 3 } },
    /it threw\n +boom\n +at +a\.ts:3/,
  ],
  [{ originalFrames: 2, runs: 101 }, /\(case 101, 2 frames\)/],
  [{ replay: 'my game/a.json' }, /replay "my game\/a\.json"$/],
])('failure %# says %s', (changes, said) => {
  expect(textOf(changes)).toMatch(said);
  expect(textOf({})).not.toMatch(said);
});

test('a very long case loses its middle, and very long text its end', () => {
  const inputs = Array.from({ length: 50_000 }, (_, n) => ({ frames: 2, input: n }));
  const text = textOf({ case: { level: 'a', seed: 0, inputs } });
  expect(text).toMatch(
    /frames 11-12 +5\n +frames 13-99988 +… 49988 more inputs\n +frames 99989-99990 +49994/,
  );
  expect(text).toMatch(/second run +saved and loaded/);
  const cause = { ...RANDOM, excerpt: { firstLine: 31, lines: ['x'.repeat(1e6)] } };
  const differences = [{ path: 'p'.repeat(1e6), expected: 'a'.repeat(1e6), actual: 'b'.repeat(1e6) }];
  expect(textOf({ cause, differences }).length).toBeLessThan(1500);
});

test("the first fault is printed in full, also when its check's result is a later one", () => {
  const crash = failure({ verdict: 'crashed', reason: 'the page threw', secondRun: '', differences: [] });
  const later = failure({ cause: RANDOM });
  const text = formatReport(report({ checks: [later], faults: [crash, later] }), PLAIN);
  expect(text).toMatch(/crashed at frame[\s\S]*the page threw[\s\S]*1 more fault\n.*Math\.random/);
});

test('a report with no verdict says why', () => {
  const undecided = report({
    verdict: 'inconclusive',
    reason: 'nothing ran',
    checks: [],
    stopped: 'interrupted',
  });
  expect(formatReport(undecided, PLAIN)).toMatch(/\? inconclusive: nothing ran .*stopped early: interrupted/);
});

test("users' text cannot act on the terminal, and colour changes nothing but colour", async () => {
  const property = fc.property(awkwardText, (text) => {
    const plain = formatReport(reportFullOf(text), PLAIN);
    expect(plain.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\p{Cs}\p{Bidi_Control}\u2028\u2029]/u);
    const coloured = formatReport(reportFullOf(text), { color: true });
    expect(coloured).not.toBe(plain);
    expect(stripVTControlCharacters(coloured)).toBe(plain);
  });
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test('columns allow for wide characters', () => {
  expect(
    alignColumns([
      ['漢字', '1'],
      ['e\u0301', '2'],
    ]),
  ).toEqual(['漢字   1', 'e\u0301      2']);
});

test.skipIf(process.platform === 'win32')('bash reads a quoted path back as it was', async () => {
  const paths = (await fc.sample(awkwardText, { seed: 1, numRuns: 200 }))
    .map((text) => text.replace(/[\0\p{Cs}]/gu, ''))
    .concat('a b', "it's", '$HOME', '~', '#a', 'a;b', '{a,b}', '=a', '-rf', '%PATH%', 'a\\');
  const printed = execFileSync('bash', {
    input: `printf '%s\\0' ${paths.map(quotePath).join(' ')}`,
    encoding: 'utf8',
  });
  expect(printed.split('\0').slice(0, -1)).toEqual(paths.map((path) => path.replace(/^-/, './-')));
});

test('the size of a difference is said beside it, and only if it is in the last bits', () => {
  const differences = [
    { path: 'x', expected: '0.3', actual: '0.30000000000000004', scale: 'last-bits', ulps: 1 },
    { path: 'gold', expected: '83', actual: '84', scale: 'large' },
  ];
  expect(textOf({ differences }).match(/last bits|large/g)).toEqual(['last bits']);
});

test('checks that nobody asked for are left out, unless they are why nothing ran', () => {
  const skipped = (check, reason, more) => ({ check, verdict: 'skipped', runs: 0, reason, ...more });
  const unasked = [skipped('restore', 'no save and load', { unasked: true })];
  const checks = [{ check: 'repeat', verdict: 'match', runs: 100 }, ...unasked, skipped('locale', 'no ICU')];
  expect(
    formatReport(report({ verdict: 'match', checks }), PLAIN)
      .split('\n')
      .slice(2),
  ).toEqual([
    '✓ repeat   match     100 cases',
    '- locale   skipped   no ICU',
    '',
    '✓ match   (100 cases in 1.2 s, 1 check skipped)',
  ]);
  expect(formatReport(report({ verdict: 'inconclusive', checks: unasked }), PLAIN)).toContain(
    '- restore   skipped   no save and load',
  );
});

test('a reason that several checks and the verdict share is given once', () => {
  const reason = 'the page never drew';
  const checks = ['repeat', 'pacing'].map((check) => ({ check, verdict: 'inconclusive', runs: 2, reason }));
  expect(
    formatReport(report({ verdict: 'inconclusive', reason, checks }), PLAIN)
      .split('\n')
      .slice(2),
  ).toEqual([
    '? repeat   inconclusive   the page never drew',
    '? pacing   inconclusive   as for repeat',
    '',
    '? inconclusive   (100 cases in 1.2 s)',
  ]);
});

test('the only lost field has no table if the cause gives its values', () => {
  const heat = { path: 'heat', before: '15', after: '0', how: 'changed' } as const;
  const summary = describeLoss(heat, false).summary;
  const textWith = (fields) =>
    textOf({ cause: { kind: 'incomplete-save', confirmed: true, summary, fix: '', fields } });
  expect(textWith([heat]).match(/heat/g)).toHaveLength(1);
  expect(textWith([heat, { ...heat, path: 'ammo' }])).toMatch(/lost +field.*\n +heat +15 +0.*\n +ammo/);
});
