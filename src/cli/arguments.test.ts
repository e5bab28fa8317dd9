import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { frames, fromHome, list } from './arguments.ts';

test('a list may come with spaces for its commas, as from PowerShell', () => {
  expect(list('bun firefox')).toEqual(['bun', 'firefox']);
  expect(list(`bun ${import.meta.filename}`, ['node'])).toEqual(['node', 'bun', import.meta.filename]);
  expect(frames('1 60 600')).toEqual(frames('1, 60,600'));
});

test('a path with a space stays whole', () => {
  expect(list('bun,C:\\Program Files\\my node\\node.exe')).toEqual([
    'bun',
    'C:\\Program Files\\my node\\node.exe',
  ]);
});

test('`~` is the home folder only at the start of a path', () => {
  expect(['~/a.json', '~a.json', 'a/~/b'].map(fromHome)).toEqual([
    join(homedir(), 'a.json'),
    '~a.json',
    'a/~/b',
  ]);
});
