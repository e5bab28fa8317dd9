import { shownPath } from '../node/files/source-lines.ts';
import type { Failed } from '../verify/results/report.ts';

interface Needed {
  readonly simulation?: string | undefined;
  readonly engine?: string | undefined;
  readonly hangSeconds?: number | undefined;
}

/** Notes what `replay` has to be told, besides a fault's file, to play it as it was played. */
export function addReplayFlags(fault: Failed, { simulation, engine, hangSeconds }: Needed): void {
  const values = {
    simulation: simulation && shownPath(simulation),
    engines: engine,
    'hang-seconds': hangSeconds,
  };
  const flags = Object.entries(values).flatMap(([name, value]) =>
    value ? [`--${name}`, String(value)] : [],
  );
  if (flags.length > 0) fault.replayFlags = flags;
}
