import { expect, test } from 'vitest';
import { changedLines } from '../../src/node/files/changed-lines.ts';
import { project } from './project.ts';

test('a new file is its lines, with none for the newline at its end', () => {
  const { path } = project({ 'new.js': 'one\r\ntwo\r\n' });
  expect(changedLines(path('missing.js'), path('new.js'))).toMatchObject([
    { old: { lines: [] }, today: { line: 1, lines: ['one', 'two'] } },
  ]);
});

test('each change has its place on both sides, and white space is none', () => {
  const { path } = project({ 'old.js': 'a\nb\nc  d\ne\nf\n', 'new.js': 'new\na\n  c d\ne\nF\n' });
  expect(changedLines(path('old.js'), path('new.js'))).toMatchObject([
    { old: { line: 1, lines: [] }, today: { line: 1, lines: ['new'] } },
    { old: { line: 2, lines: ['b'] }, today: { line: 3, lines: [] } },
    { old: { line: 5, lines: ['f'] }, today: { line: 5, lines: ['F'] } },
  ]);
});
