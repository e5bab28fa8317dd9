import type { ExpectedAndActual } from '../../contract/simulation.ts';
import type { KeptPair } from '../../protocol/trace.ts';
import { snapshot, snapshotBytes } from '../../state/snapshot.ts';

const MAX_KEPT_BYTES = 32 * 2 ** 20;

const sizeOf = ({ expected, actual }: KeptPair) => snapshotBytes(expected) + snapshotBytes(actual);

/** What one invariant returned in consecutive frames, around the one in which it broke. */
export class KeptPairs {
  readonly kept: KeptPair[] = [];
  private keptBytes = 0;

  /** The frame in which the rule broke is never given up to make room. */
  add(frame: number, { expected, actual, tolerance }: ExpectedAndActual, isAfterBreak: boolean): void {
    const follows = this.kept.at(-1)?.frame === frame - 1;
    if (isAfterBreak && (!follows || this.keptBytes > MAX_KEPT_BYTES)) return;
    while (this.kept.length > 0 && (!follows || this.keptBytes > MAX_KEPT_BYTES))
      this.keptBytes -= sizeOf(this.kept.shift() as KeptPair);
    const pair = {
      frame,
      expected: snapshot(expected),
      actual: snapshot(actual),
      ...(tolerance && { tolerance }),
    };
    this.kept.push(pair);
    this.keptBytes += sizeOf(pair);
  }
}
