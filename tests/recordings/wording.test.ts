import { expect, test } from 'vitest';
import { MODULE_TRAITS } from '../../src/node/runners/traits.ts';
import * as recordings from '../../src/report/recordings.ts';
import { plain } from '../../src/report/terminal/palette.ts';
import { compareRecordings } from '../../src/verify/recordings/compare.ts';
import { checkDigests, recordGolden } from '../../src/verify/recordings/golden.ts';
import { record, recordUntilCrash, today, walk } from './walk.ts';

const [formatComparison, formatDigestResult, formatRecordResult] = [
  recordings.formatComparison,
  recordings.formatDigestResult,
  recordings.formatRecordResult,
].map(
  (format) =>
    (...args) =>
      plain(format(...args)),
);
const sound = record(walk(), 500);
const { runner, info } = today(walk());
const compared = async (other) =>
  formatComparison(['host.json', 'guest.json'], await compareRecordings(sound, other, { runner, info }));
const replayed = async (replay) =>
  formatDigestResult('match.json', await checkDigests(runner, info, { ...replay, engine: 'Bun 1.5' }));

test('compare', async () => {
  expect(await compared(record(walk({ faultAt: 50 }), 500))).toMatchInlineSnapshot(`
    "✗ host.json and guest.json   diverged at frame 50
      why        the same inputs led to different states: a fault in determinism
      fields     walker
      replayed   today's code plays it as host.json has it, and not as guest.json does
      next       npx helio-verify check <simulation> --from guest.json

      at frame 321, the earliest whose two full states are known:
                 host.json   guest.json
      score      146.25      146.25025844573975
      walker.x   -0.75       -0.7499990463256836"
  `);
  expect(await compared(record(walk(), 500, { inputAt: () => ({ dx: -1 }) }))).toMatchInlineSnapshot(`
    "✗ host.json and guest.json   diverged at frame 17
      why        the two sides played different inputs: a fault in the netcode
      inputs     host.json    { dx: 0 }
                 guest.json   { dx: -1 }
      states     part in the same frame
      fields     walker
      replayed   today's code plays each side's inputs as that side has them, so the inputs explain it all

      at frame 17:
                     host.json   guest.json
      walker.x       -1          -1.25
      walker.steps   16          17"
  `);
  expect(await compared(recordUntilCrash(walk(), 121))).toMatchInlineSnapshot(`
    "✓ host.json and guest.json   match   120 frames
      note   The second recording is cut off after frame 120.
             The first ends at frame 500 and the second at 120; only what both have is compared."
  `);
  expect(await compared(record(walk(), 9, { seed: 4 }))).toMatchInlineSnapshot(`
    "? host.json and guest.json   inconclusive
      why   they are not of one match: their seeds are 3 and 4"
  `);
});

test('replay', async () => {
  expect(await replayed(sound)).toMatchInlineSnapshot(`"✓ match.json   match   500 frames"`);
  expect(await replayed(record(walk({ faultAt: 450 }), 500))).toMatchInlineSnapshot(`
    "✗ match.json   diverged at frame 450
      fields   walker
      note     It was made on Bun 1.5.

      at frame 450:
                 recorded             today
      walker.x   1.2500009536743164   1.25"
  `);
});

test('record', async () => {
  const recorded = async (inputs) =>
    formatRecordResult(
      'walk.json',
      await recordGolden(runner, { info, traits: MODULE_TRAITS }, { ...sound.case, inputs }),
    );
  expect(await recorded(sound.case.inputs)).toMatchInlineSnapshot(`"✓ walk.json   recorded   500 frames"`);
  expect(await recorded([])).toMatchInlineSnapshot(`
    "? walk.json   not recorded   inconclusive
      why   there is no step to compare"
  `);
});

test('text from a file cannot steer the terminal', async () => {
  const nasty = '\u001b[2J\r';
  const create = (start) => ({ ...walk().create(start), [nasty]: nasty });
  const other = { ...record(walk({ create }), 5, { inputAt: () => ({ dx: 0, [nasty]: 1 }) }), engine: nasty };
  const texts = [
    formatComparison([nasty, nasty], await compareRecordings(sound, other, { runner, info })),
    formatDigestResult(nasty, await checkDigests(runner, info, { ...other, simulation: nasty })),
  ];
  for (const text of texts) expect(text.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});
