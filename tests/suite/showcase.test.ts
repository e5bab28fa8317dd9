import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT, start } from '../verifier/project.ts';

test('the demo of `npm start` explains one fault, once, and succeeds', async () => {
  const { status, stdout } = await start(join(ROOT, 'scripts', 'showcase.ts'), []).done;
  expect(status).toBe(0);
  expect(stdout.match(/^ +cause .*/gm)).toEqual([expect.stringContaining('`performance.now`')]);
  expect(stdout).toMatch(/via +examples\/marble\.sim\.ts:17\n +│ world\.fixedStep\(\);/);
  expect(stdout).toContain('shrunk from 600 frames to 2');
  expect(stdout).not.toMatch(/more fault|skipped|inconclusive/);
});
