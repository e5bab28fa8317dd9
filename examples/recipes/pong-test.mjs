// Under `node --test`, call the library, and make its report the message.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { check, formatReport } from 'helio-verify';

test('pong is deterministic', async () => {
  const report = await check('pong.sim.ts', { runs: 3, explore: 0 });
  assert.equal(report.verdict, 'match', formatReport(report, { color: false }));
});
