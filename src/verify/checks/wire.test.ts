import { expect, test } from 'vitest';
import { cards, checkGame, game, lineAt } from '../../../tests/support/games.ts';

const checkWire = (source) => checkGame(source, { checks: ['wire'] });

const aiming = (wire, step = 'world.x += input.aim.angle;') =>
  game(`input: fc.record({ sentAt: fc.constant(0.5), aim: fc.record({ angle: fc.constantFrom(0, 1.25) }) }),
step(world, input) { ${step} },
wire: ${wire}`);

const ROUNDED =
  '({ sentAt, aim }) => ({ sentAt: Math.round(sentAt), aim: { angle: Math.round(aim.angle) } })';

test('names the field that matters among those that are lost, and both values', async () => {
  const { result, replay } = await checkWire(aiming(ROUNDED));
  expect(result).toMatchObject({ verdict: 'diverged', inputFrames: 1 });
  expect(result.cause).toMatchObject({
    kind: 'lossy-input',
    confirmed: true,
    summary: "the input's `aim.angle` does not survive `wire`: 1.25 comes back as 1, in frame 1",
    fields: [{ path: 'aim.angle', before: '1.25', after: '1', how: 'precision-lost' }],
  });
  expect(lineAt(result.cause)).toContain('wire:');
  expect(await replay()).toMatchObject({ verdict: 'diverged', cause: { name: 'aim.angle' } });
  expect(await replay(aiming('(input) => input'))).toMatchObject({ verdict: 'match' });
});

test('a loss earns a warning even if no case diverges', async () => {
  const { report } = await checkWire(aiming('(input) => { delete input.sentAt; return input; }'));
  expect(report).toMatchObject({
    verdict: 'match',
    warnings: ["the input's `sentAt` does not survive `wire`: 0.5 comes back as (absent)"],
  });
});

test('a field that is lost in every input does not hide one that is lost seldom', async () => {
  const source = game(
    `input: fc.record({ at: fc.constant(0.5), key: fc.nat(3) }), step(world) { world.x++; },
wire: ({ at, key }) => ({ at: 0, key: ++calls % 40 === 0 ? -1 : key })`,
    'let calls = 0;',
  );
  expect((await checkWire(source)).report.warnings).toContainEqual(expect.stringContaining('`key`'));
});

test('an exact encoding earns none', async () => {
  const { report } = await checkWire(
    aiming('(input) => ({ ...JSON.parse(JSON.stringify(input)), chat: undefined })'),
  );
  expect(report).toMatchObject({ verdict: 'match', warnings: [] });
});

test('an input that is one value is named as a whole, also as a move', async () => {
  const { result } = await checkWire(
    cards('wire: (card) => card & 7', 'if (card === 0) return;').replace('process.exit(9)', 'return'),
  );
  expect(result.cause.summary).toBe('the input does not survive `wire`: 8 comes back as 0, in frame 1');
});

test('equal values in another order are told apart from a loss', async () => {
  const { result } = await checkWire(
    aiming('({ sentAt, aim }) => ({ aim, sentAt })', 'world.x += Object.keys(input)[0];'),
  );
  expect(result.cause).toMatchObject({
    kind: 'lossy-input',
    summary: expect.stringContaining('the order of their keys'),
  });
});

test.each([
  ['() => {}', '`wire` returned nothing'],
  ['async (input) => input', '`wire` returned a promise'],
])('%s is refused', async (wire, message) => {
  await expect(checkWire(aiming(wire))).rejects.toThrow(message);
});
