import { expect, test } from 'vitest';
import { changedLines } from '../../src/node/files/changed-lines.ts';
import { project } from './project.ts';

test('a new file is its lines, with none for the newline at its end', () => {
  const { path } = project({ 'new.js': 'one\r\ntwo\r\n' });
  expect(changedLines(path('missing.js'), path('new.js'))).toMatchObject([
    { old: { lines: [] }, today: { line: 1, lines: ['one', 'two'] } },
  ]);
});
