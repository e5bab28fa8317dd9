import type { Script } from '../../protocol/script.ts';
import type { KeptState, Trace } from '../../protocol/trace.ts';
import { MAX_FIELDS } from '../../replay/limits.ts';
import { compileIgnore } from '../../state/ignore.ts';
import { snapshot, snapshotBytes } from '../../state/snapshot.ts';
import { expand } from '../../state/strict/expand.ts';
import { inspect } from '../../state/strict/inspect.ts';
import { TypeDigest } from '../../state/strict/type-digest.ts';
import type { Unseen } from '../../state/unseen.ts';
import { BlankFields } from './blank-fields.ts';
import { GetterDigests } from './getter-digests.ts';
import type { LoadedGame } from './loaded-game.ts';

const MAX_KEPT_BYTES = 64 * 2 ** 20;

const sizeOf = ({ state, expanded }: KeptState) =>
  snapshotBytes(state) + (expanded ? snapshotBytes(expanded) : 0);

/** What a script asks to have brought back besides the digests. */
export class TraceDetails {
  /** Listens while each frame is digested, if the script needs what it hears. */
  readonly types: TypeDigest | undefined;
  private readonly game: LoadedGame;
  private readonly script: Script;
  private readonly lastFrame: number;
  private readonly states: KeptState[] = [];
  private readonly fields = new Map<string, Uint32Array>();
  private keptBytes = 0;
  private unseen: readonly Unseen[] = [];
  private typeDigests: Uint32Array | undefined;
  private hasGetters = false;
  private hasClosures = false;
  private readonly readsBefore: number;
  private readonly getters: GetterDigests | undefined;
  private readonly blanks: BlankFields | undefined;
  private wantsLook = false;

  constructor(game: LoadedGame, script: Script, lastFrame: number, onGetter: () => void) {
    this.game = game;
    this.script = script;
    this.lastFrame = lastFrame;
    this.readsBefore = game.runtime.countAmbientReads();
    this.getters = script.getters && new GetterDigests(game, script.getters, lastFrame, onGetter);
    this.blanks = script.findsBlanks && new BlankFields(game, script.findsBlanks.hasObserve);
    this.types = script.typeDigests || script.inspectEvery ? new TypeDigest() : undefined;
    this.lookForHidden();
  }

  /** Notes what was heard while a frame was digested, and says whether `add` has to see that frame. */
  addTypes(frame: number, { low, high, hasGetters, hasClosures, foundHidden, nans }: TypeDigest): boolean {
    if (this.script.typeDigests && (low !== 0 || high !== 0)) {
      this.typeDigests ??= new Uint32Array(2 * (this.lastFrame + 1));
      this.typeDigests[2 * frame] = low;
      this.typeDigests[2 * frame + 1] = high;
    }
    this.hasGetters ||= hasGetters;
    this.hasClosures ||= hasClosures;
    this.wantsLook = this.blanks?.wantsLook(nans) === true || foundHidden;
    return this.wantsLook;
  }

  /** Notes a frame's state, and gives the next frame that it wants to see. */
  add(frame: number, state: unknown, isLast: boolean): number {
    const { inspectEvery, keep, fieldDigests } = this.script;
    let next = Infinity;
    if (inspectEvery && this.unseen.length === 0) {
      if (frame % inspectEvery === 0 || isLast || this.wantsLook) this.inspect(frame, state);
      next = Math.min(frame - (frame % inspectEvery) + inspectEvery, this.lastFrame);
    }
    this.blanks?.noteFrame(frame, state);
    const isKept = keep !== undefined && frame >= keep.from && frame <= keep.to;
    const read = this.readGetters(frame, state, isKept);
    if (isKept) this.keep(frame, state, read);
    if (keep && frame <= keep.to) next = Math.min(next, Math.max(frame, keep.from));
    if (fieldDigests) this.digestFields(frame, state);
    return fieldDigests || this.getters || this.blanks?.isWatching ? frame : next;
  }

  private inspect(frame: number, state: unknown): void {
    const { unseen, opaqueProxy, hasGetters, nonFinite } = inspect(state, this.game.simulation.ignore ?? []);
    this.blanks?.look(frame, state, nonFinite);
    this.wantsLook = false;
    // A stored digest is still good for all the rest of such a state.
    if (opaqueProxy !== undefined && this.script.isCompared)
      unseen.push({ path: opaqueProxy, what: 'a Proxy that does not list its values' });
    this.unseen = unseen;
    this.hasGetters ||= hasGetters;
    this.lookForHidden();
  }

  /** Hidden state that comes and goes between two inspections is noticed while its frame is digested. */
  private lookForHidden(): void {
    if (!this.types || !this.script.inspectEvery) return;
    this.types.looksForUnseen = this.unseen.length === 0;
  }

  private readGetters(frame: number, state: unknown, isKept: boolean): { copy: unknown } | undefined {
    const { getters, types, game } = this;
    if (!getters) return undefined;
    const read = () => getters.add(frame, state, Boolean(types?.hasGetters || types?.hasClosures), isKept);
    return game.probes ? game.probes.probe.unwatched(read) : read();
  }

  private keep(frame: number, state: unknown, read: { copy: unknown } | undefined): void {
    const ignore = this.game.simulation.ignore ?? [];
    const hasTypes = this.script.typeDigests && this.types?.heard;
    const expanded = read ?? (hasTypes ? expand(state, compileIgnore(ignore)) : undefined);
    const kept = {
      frame,
      state: snapshot(state, { ignore }),
      ...(expanded && { expanded: snapshot(expanded.copy) }),
    };
    // A frame may be recorded again: after a load, or in a page's second pass.
    const known = this.states.findLastIndex((other) => other.frame === frame);
    if (known >= 0) this.keptBytes -= sizeOf(this.states[known] as KeptState);
    this.states[known < 0 ? this.states.length : known] = kept;
    this.keptBytes += sizeOf(kept);
    while (this.keptBytes > MAX_KEPT_BYTES && this.states.length > 1) {
      this.keptBytes -= sizeOf(this.states.shift() as KeptState);
    }
  }

  private digestFields(frame: number, state: unknown): void {
    for (const { name, digest } of this.game.digester.fields(state)) {
      if (this.fields.size >= MAX_FIELDS && !this.fields.has(name)) continue;
      const digests = this.fields.get(name) ?? new Uint32Array(2 * (this.lastFrame + 1));
      this.fields.set(name, digests);
      digests.set(digest, 2 * frame);
    }
  }

  result(): Partial<Trace> {
    const { inspectEvery, keep, fieldDigests } = this.script;
    // Closures are worth the runs with getters only if the game has read a source, whose value one might hold.
    const hasRead = this.game.runtime.countAmbientReads() > this.readsBefore;
    return {
      ...(inspectEvery && { unseen: this.unseen, unmatchedIgnores: this.game.digester.unmatchedIgnores() }),
      ...this.blanks?.result(),
      ...(this.typeDigests && { typeDigests: this.typeDigests }),
      ...((this.hasGetters || (this.hasClosures && hasRead)) && { hasGetters: true }),
      ...(this.getters && { getters: this.getters.result() }),
      ...(keep && { states: this.states }),
      ...(fieldDigests && { fields: Array.from(this.fields, ([name, digests]) => ({ name, digests })) }),
    };
  }
}
