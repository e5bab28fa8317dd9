import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { findConfiguredVite } from './find.ts';
import { OWN_CONFIG } from './own-config.ts';

test("Vite is not needed for `init`'s configuration, until something is added to it", () => {
  const folder = mkdtempSync(join(tmpdir(), 'helio-config-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const findWith = (config: string) => {
    writeFileSync(join(folder, 'vitest.config.mjs'), config);
    return findConfiguredVite(join(folder, 'game.ts'));
  };
  expect(findWith(OWN_CONFIG.replaceAll("'", '"').replaceAll(';', ''))).toBeUndefined();
  expect(() => findWith(OWN_CONFIG.replace('plugins:', 'define: { A: 1 }, plugins:'))).toThrow(
    'Vite is not installed',
  );
});
