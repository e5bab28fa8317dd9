import type { Trace } from '../../protocol/trace.ts';
import { compileIgnore, type Scope } from '../../state/ignore.ts';
import type { Inspection } from '../../state/strict/inspect.ts';
import type { LoadedGame } from './loaded-game.ts';
import { NonFiniteFields } from './non-finite-fields.ts';
import { UndefinedFields } from './undefined-fields.ts';

/** Inspecting is slow, so a run does it only this often for a state that has more NaNs than before. */
const MOST_EXTRA_LOOKS = 8;

const known = new WeakMap<
  LoadedGame,
  { nonFinite: NonFiniteFields; undefineds: UndefinedFields | undefined }
>();

/** Watches one run for fields that are equal in any two runs, since they hold NaN, infinity or nothing. */
export class BlankFields {
  private readonly nonFinite: NonFiniteFields;
  private readonly undefineds: UndefinedFields | undefined;
  private readonly scope: Scope | undefined;
  private earlier: { readonly state: unknown } | undefined;
  private mostNaNs = 0;
  private extraLooks = 0;

  constructor(game: LoadedGame, hasObserve: boolean) {
    const fields = known.get(game) ?? {
      nonFinite: new NonFiniteFields(),
      undefineds: hasObserve ? new UndefinedFields() : undefined,
    };
    known.set(game, fields);
    this.nonFinite = fields.nonFinite;
    this.undefineds = fields.undefineds;
    this.nonFinite.startRun();
    this.scope = this.undefineds && compileIgnore(game.simulation.ignore);
  }

  /** Whether it has to see every frame. */
  get isWatching(): boolean {
    return this.nonFinite.isWatching || this.undefineds?.isWatching === true;
  }

  /** Whether a state with this many NaNs should be inspected. */
  wantsLook(nans: number): boolean {
    if (nans <= this.mostNaNs) return false;
    this.mostNaNs = nans;
    return this.extraLooks++ < MOST_EXTRA_LOOKS;
  }

  /** For a state that has been inspected. */
  look(frame: number, state: unknown, nonFinite: Inspection['nonFinite']): void {
    this.nonFinite.watch(nonFinite, frame);
    if (this.earlier) this.undefineds?.look(state, this.earlier.state, this.scope);
    this.earlier = { state };
  }

  noteFrame(frame: number, state: unknown): void {
    this.nonFinite.noteFrame(frame, state);
    this.undefineds?.noteFrame(state);
  }

  result(): Partial<Trace> {
    const nonFinite = this.nonFinite.result();
    const hasHadValue = [...(this.undefineds?.hasHadValue ?? [])];
    return { ...(nonFinite.length > 0 && { nonFinite }), ...(hasHadValue.length > 0 && { hasHadValue }) };
  }
}
