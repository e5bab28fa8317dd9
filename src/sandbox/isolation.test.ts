import { expect, test } from 'vitest';
import { exploredGame } from '../../tests/support/explorer.ts';
import { Driver } from './explore/driver.ts';
import { Rewinder } from './explore/rewinder.ts';
import { isolateWorlds } from './isolation.ts';

test.each([
  [true, {}],
  [false, { save: (world) => ({ ...world }), load: (saved) => ({ ...saved }) }],
])('the explorer replays an isolated game only if it has no saves: %s', (replays, hooks) => {
  const game = { name: 'game', create: () => ({}), step() {}, ...hooks };
  const driver = new Driver(exploredGame(isolateWorlds(game, async () => game)));
  expect(new Rewinder(driver, false).replays).toBe(replays);
});
