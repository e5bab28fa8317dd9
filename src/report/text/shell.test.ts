import { expect, test } from 'vitest';
import { quotePath } from './shell.ts';

test.each([
  ['golden/a.json', 'golden/a.json'],
  ["Ann's game!/a.json", `"Ann's game!/a.json"`],
  ['C:\\my games\\a.json', '"C:\\my games\\a.json"'],
  ['$a & `b', '"`$a & ``b"'],
  ['%PATH"\n', '"$([char]37)PATH$([char]34)$([char]10)"'],
])('on Windows, %j is quoted for PowerShell, and stays within quotes in cmd', (path, quoted) => {
  expect(quotePath(path, 'win32')).toBe(quoted);
});
