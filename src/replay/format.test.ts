import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { countFrames, MAX_FRAMES, MAX_INPUT_DEPTH, sameJson, sliceSpans } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { formatDigests, parseDigests } from './digests.ts';
import { printAt } from './fingerprints.ts';
import { formatReplay } from './format.ts';
import { parseReplay } from './parse.ts';
import { createRecorder } from './recorder/recorder.ts';

const text = fc.oneof(
  fc.constantFrom(
    '__proto__',
    'json:-0',
    'json:',
    'json:"a"',
    '\ud800',
    'a\udfff',
    '"]}',
    '\\',
    'input',
    '😀',
  ),
  fc.string(),
);
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, 0, -0),
    fc.double({ noNaN: true, noDefaultInfinity: true }),
    text,
    fc.array(tie('json'), { maxLength: 4 }),
    fc.array(fc.tuple(text, tie('json')), { maxLength: 4 }).map(Object.fromEntries),
  ),
}));

/** What the worst of the tools does: sorts keys, loses -0, replaces lone surrogates. */
function rewrite(file) {
  const sorted = (_, value) => {
    if (typeof value === 'string') return value.toWellFormed();
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    return Object.fromEntries(
      Object.keys(value)
        .sort()
        .map((key) => [key.toWellFormed(), value[key]]),
    );
  };
  return `\ufeff${JSON.stringify(JSON.parse(file), sorted, '\t').replaceAll('\n', '\r\n')}`;
}

const failure = (inputs) => ({
  kind: 'failure',
  simulation: 'pong',
  case: { level: 'court', seed: 7, inputs },
  failure: { check: 'repeat' },
});

function record(frames) {
  const state = { x: 0, name: 'é"]}' };
  const recorder = createRecorder({ simulation: 'walk', level: 'a', seed: 1, state, keepFrames: 2 });
  for (let frame = 1; frame <= frames; frame++) {
    recorder.beforeStep({ keys: ['\\', `]}${frame >> 5}`] });
    if (frame % 3 === 0) state.x++;
    recorder.afterStep(state);
  }
  return recorder.text();
}

const recording = parseReplay(record(130), 'r');
const { states, unseen, cutOff, ...digested } = recording;
const golden = { ...digested, kind: 'golden' };
const textOf = (replay) => (replay === recording ? record(130) : formatReplay(replay));
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth));

describe('writing and reading', () => {
  it('keeps any data, also after a tool has rewritten the file', async () => {
    const spans = fc.array(fc.record({ frames: fc.integer({ min: 1, max: 99 }), input: json }));
    const property = fc.property(spans, text, json, (inputs, name, more) => {
      const replay = { ...failure(inputs), simulation: name, module: name, failure: { more } };
      const file = formatReplay(replay);
      expect(sameJson(parseReplay(file, 'f'), replay)).toBe(true);
      expect(sameJson(parseReplay(rewrite(file), 'f'), replay)).toBe(true);
    });
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it.each([
    ['golden replay', formatReplay(golden), golden],
    ['recording', record(130), recording],
  ])('keeps a %s', (_, file, replay) => expect(parseReplay(rewrite(file), 'f')).toEqual(replay));

  it('keeps what a recording could not see, and that it is cut off', () => {
    const file = record(130).replace('{"end":true}', '{"unseen":{"path":"a","what":"a WeakMap"}}');
    expect(parseReplay(rewrite(file), 'f')).toEqual({
      ...recording,
      cutOff: true,
      unseen: [{ path: 'a', what: 'a WeakMap' }],
    });
  });

  it('writes digests as standard base64 of their hexadecimal form', () => {
    const words = Uint32Array.of(0x01234567, 0x89abcdef, 0xffffffff, 0);
    const expected = Buffer.from('0123456789abcdefffffffff00000000', 'hex').toString('base64');
    expect(`${formatDigests(words)}==`).toBe(expected);
    expect(parseDigests(formatDigests(words))).toEqual(words);
  });

  it('gives a field a new fingerprint when it changes, and only then', () => {
    const x = recording.fields.find(({ name }) => name === 'x');
    for (let frame = 1; frame <= 130; frame++) {
      expect(printAt(x, frame) !== printAt(x, frame - 1)).toBe(frame % 3 === 0);
    }
  });

  it('writes what is at the limits, and nothing past them', () => {
    const most = failure([{ frames: MAX_FRAMES, input: nested(MAX_INPUT_DEPTH) }]);
    expect(parseReplay(formatReplay(most), 'f')).toEqual(most);
    expect(() => formatReplay(failure([{ frames: MAX_FRAMES + 1, input: 0 }]))).toThrow(/at most 10000000/);
    expect(() => formatReplay(failure([{ frames: 1, input: nested(101) }]))).toThrow(/at most 100 deep/);
    expect(() => formatReplay(failure([{ frames: 1, input: { x: NaN } }]))).toThrow(
      'inputs.0.input.x is NaN',
    );
  });
});

describe('a file that was cut', () => {
  it('is readable up to any cut after the header, if it is a recording', () => {
    const file = record(130).trimEnd();
    for (let length = file.indexOf('"pieces": [') + 11; length < file.length; length++) {
      const start = file.slice(0, length);
      const cut = parseReplay(start, 'f');
      const frames = [0, 1, 61, 121, 131][start.match(/"fields":\{[^}]*\}\}/g)?.length ?? 0];
      expect(cut.cutOff).toBe(true);
      expect(cut.digests.join()).toBe(recording.digests.subarray(0, 2 * frames).join());
      expect(cut.case.inputs).toEqual(sliceSpans(recording.case.inputs, 0, frames - 1));
    }
  });

  it('may end in the zeros that a power cut leaves', () => {
    const file = record(130);
    const cut = parseReplay(file.slice(0, file.indexOf('{"frame":121') + 20) + '\0'.repeat(99), 'f');
    expect([countFrames(cut.case.inputs), cut.cutOff]).toEqual([120, true]);
  });

  it.each([
    ['a failure', formatReplay(failure([{ frames: 2, input: [[1]] }]))],
    ['a golden replay', formatReplay(golden)],
    ["a recording's header", record(1).split('"pieces": [')[0]],
  ])('is refused if it is %s', (_, file) => {
    for (let length = 1; length < file.trimEnd().length; length++) {
      expect(() => parseReplay(file.slice(0, length), 'f.json')).toThrow(/^f\.json is truncated/);
    }
  });
});

describe('refusals', () => {
  const edited = (replay, edit) => {
    const document = JSON.parse(textOf(replay));
    edit(document);
    return JSON.stringify(document);
  };
  const withKeys = (keys, replay = failure([])) =>
    edited(replay, (document) => Object.assign(document, keys));

  it.each([
    ['is empty', ' \n'],
    ['is not a replay file', '{"name": "helio-verify"}'],
    ['is not a replay file', '["helio-verify replay"]'],
    ['is not a replay file', 'Run helio-verify replay [file]'],
    ['text before its opening brace', `// mine\n${withKeys({})}`],
    ['is not valid JSON', `${withKeys({})}}`],
    ['newer format, version 4', withKeys({ version: 4, kind: 5 })],
    ['unknown kind "movie?"', withKeys({ kind: 'movie\u001b' })],
    ['"seed" must be', withKeys({ seed: 2 ** 32 })],
    ['"failure" must be an object', withKeys({ failure: [] })],
    ['inputs[0] has no input', withKeys({ inputs: [{ frames: 1 }] })],
    ['the frames of inputs[0]', withKeys({ inputs: [{ frames: 0.5, input: 0 }] })],
    ['more than 10000000 frames', withKeys({ inputs: [{ frames: 1e15, input: 0 }] })],
    ['more than 100 deep', withKeys({ inputs: [{ frames: 1, input: nested(101) }] })],
    ['more than 128 deep', `{"format": "helio-verify replay", "a": ${'['.repeat(1e6)}`],
    ['out of range', withKeys({ more: 123 }).replace('123', '1e999')],
    ['must be followed by -0', withKeys({ level: 'json:5' })],
    ['unknown digest algorithm "md5"', withKeys({ algorithm: 'md5' }, golden)],
    ['need 132 digests, but it holds 131', edited(golden, ({ inputs }) => inputs[0].frames++)],
    ['a piece is missing', edited(recording, ({ pieces }) => pieces.splice(1, 1))],
    ['last 61 frames, but the digests 60', edited(recording, ({ pieces }) => pieces[1].inputs[0][0]++)],
    ['digests in base64', edited(golden, ({ pieces }) => Object.assign(pieces[0], { digests: 'AAAA' }))],
    ['fingerprints', edited(golden, ({ pieces }) => Object.assign(pieces[0].fields, { x: 'AB.' }))],
    ['not a kept state', edited(recording, ({ pieces }) => pieces.at(-2).state.objects.pop())],
    ['comes after the end', edited(recording, ({ pieces }) => pieces.push(pieces[0]))],
  ])('says "%s"', (cause, file) => {
    expect(() => parseReplay(file, 'f.json')).toThrow(cause);
    expect(() => parseReplay(file, 'f.json')).toThrow(/^f\.json /);
  });

  it('throws nothing but a Refusal, whatever is put where', async () => {
    const files = fc.constantFrom(...[golden, recording, failure([{ frames: 1, input: 0 }])].map(textOf));
    const property = fc.property(files, fc.nat(90), json, (file, place, junk) => {
      let at = 0;
      const broken = JSON.stringify(JSON.parse(file), (_, value) => (at++ === place ? junk : value));
      try {
        parseReplay(broken, 'f');
      } catch (error) {
        expect(error).toBeInstanceOf(Refusal);
      }
    });
    await fc.assert(property, { seed: 1, numRuns: 1500 });
  });
});
