import * as fc from 'fast-check';
import { type Failed, type History, isFailed, type Report } from '../../src/verify/results/report.ts';

/** A save that leaves a field out. */
export function failure(changes: Partial<Failed> = {}): Failed {
  return {
    check: 'restore',
    verdict: 'diverged',
    runs: 3,
    frame: 2,
    inputFrames: 2,
    originalFrames: 600,
    case: { level: 'default', seed: 0, inputs: [{ frames: 2, input: { fire: true } }] },
    otherWorlds: [],
    labels: { expected: 'straight through', actual: 'after loading' },
    secondRun: 'saved and loaded after frame 1',
    saveFrames: [1],
    differences: [{ path: 'shots', expected: '1', actual: '2' }],
    moreDifferences: 0,
    reproduced: { failures: 5, attempts: 5 },
    replay: '.helio/shooter/3f9a1c.replay.json',
    ...changes,
  };
}

export function report(changes: Partial<Report> = {}): Report {
  const { checks = [failure()] } = changes;
  return {
    format: 1,
    simulation: 'shooter',
    file: 'shooter.sim.ts',
    seed: 7,
    verdict: 'diverged',
    cases: 100,
    plannedCases: 100,
    elapsedMs: 1234,
    checks,
    faults: checks.filter(isFailed).filter(({ sameAs }) => !sameAs),
    warnings: [],
    ...changes,
  };
}

/** Frames `first` to `last` of some numbers, each given as its two values in a frame. */
export function history(
  first: number,
  last: number,
  fields: Record<string, (frame: number) => number[]>,
): History {
  const frames = Array.from({ length: last - first + 1 }, (_, index) => first + index);
  return {
    frames: frames.map((frame) => ({
      frame,
      differences: Object.entries(fields).flatMap(([path, valuesAt]) => {
        const [expected, actual] = valuesAt(frame).map(String);
        return expected === actual ? [] : [{ path, expected, actual, scale: 'large' as const }];
      }),
    })),
    series: Object.entries(fields).map(([path, valuesAt]) => ({
      path,
      expected: frames.map((frame) => valuesAt(frame)[0]),
      actual: frames.map((frame) => valuesAt(frame)[1]),
    })),
  };
}

/** Every kind of result, with `text` in every place that a user's text can reach. */
export function reportFullOf(text: string): Report {
  const excerpt = { firstLine: 1, lines: [text, text] };
  const place = { file: text, line: 2, excerpt };
  const played = { level: text, seed: 1, inputs: [{ frames: 2, input: { [text]: text } }] };
  const cause = {
    ...place,
    kind: 'locale' as const,
    confirmed: false,
    summary: text,
    fix: text,
    via: place,
    call: { name: text, arguments: [text], expected: text, actual: text },
    fields: [{ path: text, before: text, after: text, how: 'changed' as const }],
  };
  const differences = [{ path: text, expected: text, actual: `${text}!` }];
  const common = { case: played, labels: { expected: text, actual: text }, secondRun: text, replay: text };
  const frames = [
    { frame: 1, differences: [] },
    { frame: 2, differences },
  ];
  const series = [{ path: text, expected: [0, 1], actual: [0, 2] }];
  return report({
    simulation: text,
    file: text,
    reason: text,
    warnings: [text],
    checks: [
      { check: 'repeat', verdict: 'match', runs: 1, note: text },
      { check: 'interleave', verdict: 'skipped', runs: 0, reason: text },
      { check: 'process', verdict: 'inconclusive', runs: 1, reason: text },
      failure({
        ...common,
        otherWorlds: [played],
        differences,
        cause,
        otherCauses: [cause],
        history: { frames, series },
      }),
      failure({
        ...common,
        check: 'pacing',
        verdict: 'crashed',
        reason: text,
        thrownAt: place,
        differences: [],
      }),
      failure({
        ...common,
        check: 'invariants',
        verdict: 'violated',
        invariant: text,
        state: [{ path: text, value: text }],
        differences: [],
      }),
    ],
  });
}

const AWKWARD = [
  ...[
    '\0',
    '\u001b[2J',
    '\u009b',
    '\r',
    '\n',
    '\t',
    '\u202e',
    '\u2066',
    '\u2028',
    '\ud800',
    '\udfff',
    '\uffff',
  ],
  ...[
    '</script>',
    '<!--',
    ']]>',
    '&amp;',
    '&',
    '"',
    "'",
    '`',
    '$(echo)',
    '\\',
    ' ',
    '!',
    '*',
    '-',
    '😀',
    '漢',
    'a',
  ],
];

export const awkwardText = fc.oneof(
  fc.string({ unit: fc.constantFrom(...AWKWARD), maxLength: 60, size: 'max' }),
  fc.string({ unit: 'binary' }),
);
