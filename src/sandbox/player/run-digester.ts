import type { Script } from '../../protocol/script.ts';
import { digestByValue } from '../../state/by-value.ts';
import { compileIgnore, type Scope } from '../../state/ignore.ts';
import type { TypeDigest } from '../../state/strict/type-digest.ts';
import { SMALL_WORK } from './compared-frames.ts';
import type { LoadedGame } from './loaded-game.ts';
import { readAsStored, readForComparing } from './reading.ts';

/** A digest by value takes about this many times as long as an ordinary one. */
const BY_VALUE_TIMES = 16;

/** Digests one run's states in the way that its script asks. Making one sets how states are read from then on. */
export class RunDigester {
  /** For a run `byValue`: some state had a cycle or a collection. */
  hasLayout = false;
  private readonly game: LoadedGame;
  private readonly byValue: { readonly scope: Scope | undefined } | undefined;

  constructor(game: LoadedGame, { isCompared, byValue }: Script) {
    this.game = game;
    this.byValue = byValue && { scope: compileIgnore(game.simulation.ignore) };
    const onCollection = () => {
      this.hasLayout = true;
    };
    if (isCompared) readForComparing(game, byValue && onCollection);
    else readAsStored();
  }

  /** What the last digest of a large state cost. Comparing by value counts no work of its own, and is far slower. */
  workOf(state: unknown): number {
    const { digester } = this.game;
    if (this.byValue === undefined) return digester.work;
    digester.write(state, new Uint32Array(2), 0);
    return digester.work > SMALL_WORK ? BY_VALUE_TIMES * digester.work : digester.work;
  }

  write(state: unknown, out: Uint32Array, offset: number, types?: TypeDigest): void {
    if (this.game.probes === undefined) this.digest(state, out, offset, types);
    else this.digestUnwatched(state, out, offset, types);
  }

  /** A method of its own, so that a run with no probes makes no closure in each frame. */
  private digestUnwatched(state: unknown, out: Uint32Array, offset: number, types?: TypeDigest): void {
    this.game.probes?.probe.unwatched(() => this.digest(state, out, offset, types));
  }

  private digest(state: unknown, out: Uint32Array, offset: number, types?: TypeDigest): void {
    if (this.byValue === undefined) this.game.digester.write(state, out, offset, types);
    else if (digestByValue(state, this.byValue.scope, out, offset)) this.hasLayout = true;
  }
}
