// Users keep such files. When one of these tests fails, mend the code: never write a sample or a value again.
import { readdirSync } from 'node:fs';
import { replay } from 'helio-verify';
import { expect, test } from 'vitest';
import { fixture } from '../verifier/project.ts';

/** The frame of each sample's fault, and the first field that differs or the invariant that breaks. */
const FAULTS = {
  'failures-1/engines': [1, 'board'],
  'failures-1/interleave': [2, 'x'],
  'failures-1/invariants': [241, 'on the island'],
  'failures-1/locale': [1, 'aardvark'],
  'failures-1/pacing': [1, 'y'],
  'failures-1/process': [1, 'climbed'],
  'failures-1/repeat': [2, 'x'],
  'failures-1/restore': [1, 'health'],
  'failures-2/build': [1, 'hp.0'],
  'failures-2/invariants.only': [101, 'inside the arena'],
  'failures-2/local': [1, 'rng'],
  'failures-2/local.from-save': [1, 'rng'],
  'failures-2/process.async-order': [0, 'assets'],
  'failures-2/repeat.async-order': [0, 'assets'],
  'failures-2/repeat.garbage': [2, 'next'],
  'failures-2/repeat.getters': [1, 'hero.hp'],
  'failures-2/repeat.held': [40, 'since'],
  'failures-2/repeat.rare-draw': [1, 'drops'],
  'failures-2/restore.late-joiner': [1, 'hp'],
  'failures-2/view': [2, 'hp.0'],
  'failures-2/wire': [1, 'hp.0'],
  'failures-3/process.import-seed': [0, 'wind'],
  'failures-3/repeat.combined': [2, 'x'],
  'failures-3/repeat.seeds': [1, 'hit'],
  'failures-3/restore.carried': [6, 'shield'],
};

const samples = ['failures-1', 'failures-2', 'failures-3'].flatMap((folder) =>
  readdirSync(fixture(`formats/${folder}`)).map((name) => `${folder}/${name.replace('.replay.json', '')}`),
);

test.each(samples)('%s still fails at its frame, in its field', async (name) => {
  const [fault] = (await replay(fixture(`formats/${name}.replay.json`), { explain: 0 })).faults;
  const check = /\/(\w+)/.exec(name)[1];
  expect([fault.check, fault.verdict]).toEqual([check, check === 'invariants' ? 'violated' : 'diverged']);
  expect([fault.frame, fault.invariant ?? fault.differences[0].path]).toEqual(FAULTS[name]);
});

test.each([
  ['process.import-seed', { expected: '0.30411135188039684', actual: '0.5215308493153057' }],
  ['repeat.seeds', { expected: 'null', actual: '[0.09327172170357301, 1102466566540, …]' }],
])('the seeds of %s give the numbers that they gave when it was saved', async (name, values) => {
  const [fault] = (await replay(fixture(`formats/failures-3/${name}.replay.json`), { explain: 0 })).faults;
  expect(fault.differences).toMatchObject([values]);
});

test('the lines that a stored failure holds give the numbers that they gave when it was saved', async () => {
  const [fault] = (await replay(fixture('formats/held-2/held/3b4c9904.replay.json'), { explain: 0 })).faults;
  expect(Object.fromEntries(fault.state.map(({ path, value }) => [path, JSON.parse(value)]))).toEqual({
    seed: 3946351488,
    frame: 5,
    atImport: 0.09650188637897372,
    inCreate: 0.491169371875003,
    // Two from one line in frame 1, and two in frame 2.
    'draws.0': 0.6561858588829637,
    'draws.1': 0.4688783504534513,
    'draws.2': 0.4470921086613089,
    'draws.3': 0.7799629981163889,
    otherLine: 0.29488729522563517,
    id: 'bef05f55-1e44-4e88-8a48-defb36a2aca8',
    bytes: '59,99,237',
    elapsed: 50,
    day: '2030-01-15T12:00:00.066Z',
    // The 130th read of frame 5.
    now: 1894708800085,
  });
});
