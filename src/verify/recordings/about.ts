import { type DigestedReplay, firstFrameOf } from '../../replay/replay.ts';
import type { AboutRecording } from './results.ts';

export const buildOf = (replay: DigestedReplay) => (replay.kind === 'recording' ? replay.build : undefined);

function aboutOne(replay: DigestedReplay): AboutRecording {
  const { local, save } = replay.case;
  const [build, notes] = [buildOf(replay), replay.kind === 'recording' ? replay.notes : undefined];
  return {
    ...(save && { firstFrame: firstFrameOf(replay) }),
    ...(local !== undefined && { local }),
    ...(build !== undefined && { build }),
    ...(notes !== undefined && { notes }),
  };
}

/** The part of a result that says what each file says of its peer. Nothing if none says anything. */
export function aboutRecordings(replays: readonly DigestedReplay[]): { recordings?: AboutRecording[] } {
  const recordings = replays.map(aboutOne);
  return recordings.some((about) => Object.keys(about).length > 0) ? { recordings } : {};
}

/** By what a replay says that it was made on. The order counts: Chromium and Firefox name other browsers too. */
const ENGINES = [
  [/^Bun\b/, 'bun'],
  [/Firefox\//, 'firefox'],
  [/Chrom(e|ium)\/|^Deno\b/, 'chromium'],
  // Bun has Safari's engine.
  [/AppleWebKit\//, 'bun'],
  // QuickJS has no name for itself.
  [/^unknown$/, 'quickjs'],
] as const;

/** The names, for `--engines`, of the engines that these replays were made on, apart from Node. */
export function enginesOf(replays: readonly { readonly engine: string }[]): string[] {
  return [
    ...new Set(replays.flatMap(({ engine }) => ENGINES.find(([pattern]) => pattern.test(engine))?.[1] ?? [])),
  ];
}
