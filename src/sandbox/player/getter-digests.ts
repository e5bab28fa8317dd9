import type { GetterSettings } from '../../protocol/script.ts';
import type { GetterTrace } from '../../protocol/trace.ts';
import { compileIgnore, type Scope } from '../../state/ignore.ts';
import { expand } from '../../state/strict/expand.ts';
import { GetterReader } from '../../state/strict/getter-reader.ts';
import type { LoadedGame } from './loaded-game.ts';

/** Asking a computing getter counts as much as copying this many objects. */
const COMPUTATION_WORK = 20;
/** A state in which no getter was seen is still expanded this often, for those that only expanding finds. */
const LOOK_EVERY = 64;

/** Digests the expanded state of as many frames of a run as its budget allows, and always that of the last. */
export class GetterDigests {
  private readonly game: LoadedGame;
  private readonly lastFrame: number;
  private readonly scope: Scope | undefined;
  private readonly reader: GetterReader;
  private readonly digests: Uint32Array;
  private readonly computed = new Map<string, Uint32Array>();
  private readonly workPerFrame: number;
  private workLeft: number;
  private calledAny = false;
  private state: unknown;
  private visible = '';

  /** `onCall` is called around each getter, so that many slow ones are not taken for a hang. */
  constructor(game: LoadedGame, { skip, budget }: GetterSettings, lastFrame: number, onCall: () => void) {
    const ignore = game.simulation.ignore ?? [];
    this.game = game;
    this.lastFrame = lastFrame;
    this.scope = compileIgnore(ignore);
    this.digests = new Uint32Array(2 * (lastFrame + 1));
    this.workLeft = budget / 4;
    this.workPerFrame = (budget - this.workLeft) / (lastFrame + 1);
    this.reader = new GetterReader(skip, ignore, {
      ambientCalls: () => {
        onCall();
        return game.runtime.countAmbientReads();
      },
      changedState: () => this.changedState(),
    });
  }

  private changedState(): boolean {
    const before = this.visible;
    this.visible = this.game.digester.hex(this.state);
    return this.visible !== before;
  }

  /** Gives the expanded state, if this frame is one to be read. */
  add(frame: number, state: unknown, hasGetters: boolean, isNeeded: boolean): { copy: unknown } | undefined {
    const { reader, game } = this;
    this.workLeft += this.workPerFrame;
    const isDue = this.workLeft > 0 && (hasGetters || this.calledAny || frame % LOOK_EVERY === 0);
    if (!isDue && !isNeeded && frame < this.lastFrame) return undefined;
    this.state = state;
    this.changedState();
    reader.startFrame();
    const expanded = expand(state, this.scope, reader);
    reader.endFrame();
    this.calledAny = reader.called.size > 0;
    this.workLeft -= expanded.objects + COMPUTATION_WORK * reader.computations;
    game.saveDigester.write(expanded.copy, this.digests, 2 * frame);
    for (const [name, results] of reader.results) {
      const digest = this.computed.get(name) ?? new Uint32Array(2);
      game.saveDigester.write([digest, results], digest, 0);
      this.computed.set(name, digest);
    }
    return expanded;
  }

  result(): GetterTrace {
    return {
      digests: this.digests,
      impure: [...this.reader.impure],
      computed: Array.from(this.computed, ([name, digest]) => [name, digest.join()]),
      unmatchedIgnores: [...(this.scope?.unmatched ?? [])],
    };
  }
}
