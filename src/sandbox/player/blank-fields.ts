import type { Trace } from '../../protocol/trace.ts';
import { compileIgnore, type Scope } from '../../state/ignore.ts';
import type { LoadedGame } from './loaded-game.ts';
import { NaNFields } from './nan-fields.ts';
import { UndefinedFields } from './undefined-fields.ts';

/** Inspecting is slow, so a run does it only this often for a state that has more NaNs than before. */
const MOST_EXTRA_LOOKS = 8;

const undefinedFields = new WeakMap<LoadedGame, UndefinedFields>();

/** Watches one run for fields that are equal in any two runs, since they hold NaN or nothing. */
export class BlankFields {
  private readonly nans = new NaNFields();
  private readonly undefineds: UndefinedFields | undefined;
  private readonly scope: Scope | undefined;
  private earlier: { readonly state: unknown } | undefined;
  private mostNaNs = 0;
  private extraLooks = 0;

  constructor(game: LoadedGame, hasObserve: boolean) {
    if (hasObserve && !undefinedFields.has(game)) undefinedFields.set(game, new UndefinedFields());
    this.undefineds = undefinedFields.get(game);
    this.scope = this.undefineds && compileIgnore(game.simulation.ignore);
  }

  /** Whether it has to see every frame. */
  get isWatching(): boolean {
    return this.nans.isWatching || this.undefineds?.isWatching === true;
  }

  /** Whether a state with this many NaNs should be inspected. */
  wantsLook(nans: number): boolean {
    if (nans <= this.mostNaNs) return false;
    this.mostNaNs = nans;
    return this.extraLooks++ < MOST_EXTRA_LOOKS;
  }

  /** For a state that has been inspected, and has NaN at these paths. */
  look(frame: number, state: unknown, nanPaths: readonly string[]): void {
    this.nans.watch(nanPaths, frame);
    if (this.earlier) this.undefineds?.look(state, this.earlier.state, this.scope);
    this.earlier = { state };
  }

  noteFrame(state: unknown): void {
    this.nans.noteFrame(state);
    this.undefineds?.noteFrame(state);
  }

  result(): Partial<Trace> {
    const nanFields = this.nans.result();
    const hasHadValue = [...(this.undefineds?.hasHadValue ?? [])];
    return { ...(nanFields.length > 0 && { nanFields }), ...(hasHadValue.length > 0 && { hasHadValue }) };
  }
}
