import { expect, test, vi } from 'vitest';
import reference from '../../fixtures/reference-values.json' with { type: 'json' };

test('the demo script prints the reference figures of both demos', async () => {
  const log = vi.spyOn(console, 'log').mockImplementation(() => {});
  await import('../../scripts/demo.ts');
  const output = log.mock.calls.join('\n');
  log.mockRestore();
  for (const { level, drops, rngAcc } of reference.harnessDemo) {
    expect(output).toMatch(
      new RegExp(`${level} +frames=60  clock=1000 ms  drops=${drops}  rngAcc=${rngAcc}\n`),
    );
  }
  const { x, z, checksum } = reference.islandDemo[0] ?? {};
  for (const run of [1, 2])
    expect(output).toContain(`run ${run}  frames=120  x=${x}  z=${z}  checksum=${checksum}`);
  expect(output).toContain('identical by Object.is: true');
});
