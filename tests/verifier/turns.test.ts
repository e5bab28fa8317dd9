import { readFileSync } from 'node:fs';
import { record, replay } from 'helio-verify';
import { expect, test } from 'vitest';
import { checkFile, project } from './project.ts';

const cards = (hand, onPlay = '') => `export default {
name: 'cards', create: () => ({ hand: ${hand}, pile: [] }), moves: (world) => world.hand.map((play) => ({ play })),
step(world, { play }) { ${onPlay} world.pile.push(...world.hand.splice(world.hand.indexOf(play), 1)); },
};`;

test('a golden replay holds moves, has no verdict once one is not allowed, and is then recorded anew', async () => {
  const { folder, write } = project();
  const recordAs = async (hand) =>
    (await record(write('cards.mjs', cards(hand)), { runs: 1, out: folder })).replays[0];
  const { file } = await recordAs('[1, 2, 3]');
  const played = () => JSON.parse(readFileSync(file, 'utf8')).inputs.map(({ input }) => input.play);
  expect(played().sort()).toEqual([1, 2, 3]);
  const simulation = write(
    'fewer.mjs',
    cards('[1, 2, 3]').replace('hand.map', 'hand.filter((card) => card < 3).map'),
  );
  const reason = `the move {"play":3} at frame ${played().indexOf(3) + 1} is no longer allowed`;
  expect(await replay(file, { simulation })).toMatchObject({ verdict: 'inconclusive', reason });
  expect(await recordAs('[4, 5]')).toMatchObject({ verdict: 'match', frames: 2 });
});

test('a move that ends the process while the case is prepared is reported', async () => {
  const file = project().write('cards.mjs', cards('[1, 2]', 'if (play === 2) process.exit(7);'));
  const { result } = await checkFile(file, { checks: ['repeat'], runs: 1 });
  expect(result).toMatchObject({ verdict: 'crashed', case: { inputs: [{ input: { play: 2 } }] } });
});
