import type { CheckOptions } from '../api/options.ts';

const DECIDE_CASES = [
  ...['checks', 'engines', 'runs', 'frames', 'level', 'time', 'explore'],
  ...['corpus', 'from', 'peer', 'shard', 'workers', 'hold', 'explain', 'hang-seconds'],
] as const;

/** The flags with which the same seed gives the same search. */
export function searchFlags({ shard, hangSeconds, bail, ...options }: CheckOptions): string[] {
  const values: Record<string, unknown> = {
    ...options,
    shard: shard && `${shard.index}/${shard.count}`,
    'hang-seconds': hangSeconds,
  };
  return [
    ...DECIDE_CASES.flatMap((name) =>
      values[name] === undefined ? [] : [`--${name}`, String(values[name])],
    ),
    ...(bail ? ['--bail'] : []),
  ];
}
