import { expect, test } from 'vitest';
import { formatHtml } from '../../src/report/html.ts';
import { formatJson } from '../../src/report/json.ts';
import { formatLcov } from '../../src/report/lcov.ts';
import { plain } from '../../src/report/terminal/palette.ts';
import { formatReach, formatReport } from '../../src/report/terminal.ts';
import { checkFile, game, project } from '../verifier/project.ts';
import { failure, report } from './samples.ts';

const part = (line, changes) => ({
  file: 'a.js',
  line,
  column: 1,
  name: 'step',
  kind: 'if',
  lines: 1,
  ...changes,
});
const source = (line, changes) => ({
  kind: 'wall-clock',
  file: 'a.js',
  line,
  status: 'not-reached',
  name: 'Date.now',
  ...changes,
});
const numbers = (length) => Array.from({ length }, (_, index) => index + 1);
const page = (shown) => formatHtml([shown], { script: '', style: '', policy: '' });

function reaching(changes, sources = []) {
  const reach = {
    longestFrames: 2400,
    exploredCases: 0,
    levels: { played: 2, of: 3 },
    lines: { ran: 212, of: 240 },
    neverRan: [],
    goals: [],
    ...changes,
  };
  return report({ verdict: 'match', checks: [], reach, sources });
}

test('the terminal gives the reach under the verdict, and counts what it leaves out', () => {
  const neverRan = [
    part(88, { kind: 'function', name: 'removeLine', lines: 12 }),
    part(1, { column: 9 }),
    ...numbers(6).map(part),
  ];
  const goals = [
    { name: 'clears', reached: true, frame: 412 },
    { name: 'wins', reached: false },
  ];
  const text = formatReport(reaching({ neverRan, goals, exploredCases: 41 }, numbers(102).map(source)), {
    color: false,
  });
  const lines = text.slice(text.indexOf('✓ match')).split('\n').slice(1);
  expect([...lines.slice(0, 5), ...lines.slice(8, 11), lines.at(-1)]).toEqual([
    '  reach       212 of 240 lines ran, 2 of 3 levels played, longest case 2400 frames, 41 explored cases',
    '  goals       ✓ clears   reached at frame 412',
    '              ? wins     never reached',
    '  never ran   a.js:88   the function removeLine (12 lines)',
    '              a.js:1    an `if` in step',
    '              and 2 more',
    '  sources     102 not reached',
    '              a.js:1     not reached   Date.now',
    '              and 2 more',
  ]);
});

test('the reach repeats no cause, and does not count the only level', () => {
  const cause = { ...source(1), confirmed: true, summary: 'it reads the time', fix: '' };
  const linesWith = (sources) => {
    const shown = { ...reaching({ levels: { played: 1, of: 1 } }, sources), faults: [failure({ cause })] };
    return plain(formatReach(shown)).split('\n').slice(1);
  };
  const fault = (line) => source(line, { status: 'fault' });
  expect(linesWith([fault(1)])).toEqual(['  reach   212 of 240 lines ran, longest case 2400 frames']);
  expect(linesWith([fault(1), fault(2)]).slice(1)).toEqual([
    '  sources   2 faults',
    '            a.js:2   fault   Date.now',
  ]);
});

test("users' text stays text, and the source stays out of the JSON", () => {
  const text = '<img src=x>\u001b[2J';
  const files = [
    { file: text, text: [`secret ${text}`, text], ran: [1], partlyRan: [], neverRan: [2], uncalled: [] },
  ];
  const shown = reaching(
    {
      neverRan: [part(1, { file: text, name: text, column: 8 })],
      goals: [{ name: text, reached: false }],
      history: { series: [{ elapsedMs: 5, lines: 1 }], files },
    },
    [source(2, { file: text })],
  );
  expect(formatReport(shown, { color: false })).not.toContain('\u001b');
  expect(formatJson(shown)).not.toContain('secret');
  expect(page(shown)).not.toContain('<img');
  expect(page(shown)).toMatch(
    /class="partly"><i>1<\/i>secret <b class="skip".*class="never"><i>2<.*Date.now not reached/,
  );
});

test('an exported function that was never called never ran', async () => {
  const rules = [
    'export function plain(): number {',
    '  return 1;',
    '}',
    'export const arrow = (x: number): number => x + 1;',
    'export const typed: () => void = async () => {',
    '  await 1;',
    '};',
    'export default function () {}',
    'export const next = (x: number) => (x < 0 ? 0 : x + 1);',
  ];
  const { path } = project({
    'rules.ts': rules.join('\n'),
    'game.mjs': game('observe: ({ x }) => next(x * x),', "import { next } from './rules.ts';"),
  });
  const checked = await checkFile(path('game.mjs'), {
    runs: 1,
    frames: 5,
    checks: ['repeat'],
    history: true,
  });
  const listing = page(checked.report).split('rules.ts</code>').at(-1).split('</details>')[0];
  const states = Array.from(listing.matchAll(/<span class="(\w*)"><i>/g), ([, state]) => state);
  expect(states).toEqual(['never', 'never', '', 'never', 'never', 'never', '', 'never', 'partly']);
});

test('the page of a huge project stays small', () => {
  const lines = numbers(2000);
  const text = lines.map(() => 'x'.repeat(500));
  const files = numbers(1000).map((index) => ({
    file: `${index}.js`,
    text,
    ran: [],
    partlyRan: [],
    neverRan: lines,
    uncalled: [],
  }));
  const html = page(reaching({ history: { series: [], files } }));
  expect(html.length).toBeLessThan(2_000_000);
  expect(html).toContain('and 700 more files');
});

test('lcov merges simulations statement by statement', () => {
  const block = (line, column, kind, parent) => ({ file: 'a.js', line, column, kind, name: 'f', parent });
  const blocks = [
    block(1, 0, 'function'),
    block(2, 5, 'if', 0),
    block(2, 9, 'else', 0),
    block(4, 0, 'function'),
    block(5, 3, 'branch', 3),
  ];
  const statements = [
    { file: 'a.js', line: 2, column: 5, block: 1 },
    { file: 'a.js', line: 2, column: 9, block: 2 },
    { file: 'a.js', line: 5, column: 0, block: 3 },
  ];
  const ran = (...ids) => ({
    code: { blocks, statements, sources: [] },
    firstMs: blocks.map((_, id) => (ids.includes(id) ? 0 : Infinity)),
  });
  expect(formatLcov([ran(0, 1)])).toMatch(/BRDA:2,0,1,0\n[\s\S]*DA:2,1\n/);
  expect(formatLcov([ran(0, 1), ran(0, 2)]).replaceAll('\n', ' ')).toBe(
    'TN: SF:a.js FN:1,f FN:4,f(2) FNDA:1,f FNDA:0,f(2) FNF:2 FNH:1 BRDA:2,0,0,1 BRDA:2,0,1,1 BRDA:5,0,0,- BRF:3 BRH:2 DA:1,1 DA:2,1 DA:4,0 DA:5,0 LF:4 LH:2 end_of_record ',
  );
});
