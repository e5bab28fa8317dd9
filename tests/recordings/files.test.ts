import { mkdtemp, readdir, readFile, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, test } from 'vitest';
import { sameJson } from '../../src/contract/case.ts';
import { Refusal } from '../../src/contract/refusal.ts';
import { readReplay, writeReplay } from '../../src/node/files/replay-files.ts';
import { MAX_FILE_BYTES } from '../../src/replay/limits.ts';
import { numberAt } from '../../src/state/lookup.ts';
import { checkDigests } from '../../src/verify/recordings/golden.ts';
import { today, walk } from './walk.ts';

const folder = await mkdtemp(join(tmpdir(), 'helio-replays-'));
afterAll(() => rm(folder, { recursive: true }));

const sample = (kind) =>
  fileURLToPath(new URL(`../../fixtures/formats/${kind}-1.replay.json`, import.meta.url));

async function saved(bytes) {
  const file = join(folder, 'saved.json');
  await writeFile(file, bytes);
  return file;
}

const utf16 = (text) => Buffer.from(text, 'utf16le');

// Users keep such files. When one of these tests fails, mend the code: never write the samples again.
describe('the samples of version 1', () => {
  const inputs = [
    { frames: 64, input: { dx: 1 } },
    { frames: 1, input: { dx: -0, say: '微光 é \ud83d', ['__proto__']: 'json:' } },
    { frames: 5, input: { dx: -1 } },
  ];

  test.each(['failure', 'golden', 'recording'])('the %s opens', async (kind) => {
    const replay = await readReplay(sample(kind));
    expect(replay).toMatchObject({ kind, simulation: 'walk' });
    expect(sameJson(replay.case, { level: 'café', seed: 3, inputs })).toBe(true);
  });

  test('the failure has its module and its details', async () => {
    const failure = { check: 'invariants', verdict: 'violated', frame: 70, invariant: 'near home' };
    expect(await readReplay(sample('failure'))).toMatchObject({ module: 'walk.sim.ts', failure });
  });

  test.each(['golden', 'recording'])("the %s has today's digests and fingerprints", async (kind) => {
    const replay = await readReplay(sample(kind));
    const check = (faultAt) => {
      const { runner, info } = today(walk({ faultAt, ignore: ['title'] }));
      return checkDigests(runner, info, replay);
    };
    expect(await check(-1)).toMatchObject({ verdict: 'match', frames: 70, notes: [] });
    expect(await check(66)).toMatchObject({ verdict: 'diverged', frame: 66, fields: ['walker'] });
  });

  test('the recording has its last states', async () => {
    const { states } = await readReplay(sample('recording'));
    expect(states.map(({ frame, state }) => `${frame}:${numberAt(state, 'walker.x')}`)).toEqual([
      '69:18',
      '70:17.75',
    ]);
  });
});

test.each([
  ['a BOM and CRLF', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16, as PowerShell writes it', (text) => utf16(`\ufeff${text}`)],
  ['big-endian UTF-16', (text) => utf16(`\ufeff${text}`).swap16()],
])('a file with %s reads like a clean one', async (_, save) => {
  const file = await saved(save(await readFile(sample('golden'), 'utf8')));
  expect(await readReplay(file)).toEqual(await readReplay(sample('golden')));
});

test('a recording cut inside a character is read up to the cut', async () => {
  const bytes = await readFile(sample('recording'));
  const replay = await readReplay(await saved(bytes.subarray(0, bytes.indexOf('微') + 1)));
  expect(replay).toMatchObject({ cutOff: true, case: { inputs: [{ frames: 60 }] } });
});

test.each([
  ['does not exist', () => join(folder, 'missing.json')],
  ['is a folder', () => folder],
  ['is empty', () => saved('')],
  ['is compressed with gzip', async () => saved(gzipSync(await readFile(sample('golden'))))],
  [
    'is not text in UTF-8',
    async () => saved(Buffer.from(await readFile(sample('golden'), 'utf8'), 'latin1')),
  ],
  [
    'is not text in UTF-8, nor in UTF-16 with a byte order mark',
    async () => saved(utf16(await readFile(sample('golden'), 'utf8'))),
  ],
  ['is truncated', async () => saved((await readFile(sample('golden'))).subarray(0, -9))],
  [
    'is larger than 256 MiB',
    () => saved('').then((file) => truncate(file, MAX_FILE_BYTES + 1).then(() => file)),
  ],
])('a file that %s is refused by name', async (cause, make) => {
  const file = await make();
  const error = await readReplay(file).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(Refusal);
  expect(error.message).toContain(`${file} ${cause}`);
});

test('writing makes the folders and leaves nothing else behind', async () => {
  const file = join(folder, 'a', 'b', 'new.json');
  const replay = await readReplay(sample('golden'));
  await writeReplay(file, replay);
  expect(await readReplay(file)).toEqual(replay);
  await expect(writeReplay(join(file, 'under.json'), replay)).rejects.toThrow('under.json cannot be written');
  expect(await readdir(join(folder, 'a', 'b'))).toEqual(['new.json']);
});
