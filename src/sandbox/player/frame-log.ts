import { Refusal } from '../../contract/refusal.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import type { Script } from '../../protocol/script.ts';
import type { Trace } from '../../protocol/trace.ts';
import type { TypeDigest } from '../../state/strict/type-digest.ts';
import { maySave } from '../play-hooks.ts';
import { isThenable } from '../thenable.ts';
import { ComparedFrames } from './compared-frames.ts';
import type { LoadedGame } from './loaded-game.ts';
import { Rules } from './rules.ts';
import { RunDigester } from './run-digester.ts';
import { TraceDetails } from './trace-details.ts';

/** What the log needs of the run that it is kept for. */
interface Run {
  readonly game: LoadedGame;
  readonly script: Script;
  readonly frame: number;
  readonly lastFrame: number;
  readonly isCut: boolean;
  enterByCode(hook: number): void;
  observe(world: unknown): unknown;
}

/** What one run keeps of its frames: their digests, the invariants that broke, and the details that its script asks for. */
export class FrameLog {
  private readonly run: Run;
  private readonly digests: Uint32Array;
  private readonly digester: RunDigester;
  private readonly details: TraceDetails;
  private readonly types: TypeDigest | undefined;
  private readonly rules: Rules;
  private readonly compared: ComparedFrames | undefined;
  private readonly saveable: number[] | undefined;
  private recorded = -1;
  private digested = -1;
  private nextNote = 0;
  private hasGaps = false;

  constructor(run: Run) {
    const { game, script, lastFrame } = run;
    this.run = run;
    this.digests = new Uint32Array(2 * (lastFrame + 1));
    this.details = new TraceDetails(game, script, lastFrame, () => run.enterByCode(HOOK_CODES.observe));
    this.types = this.details.types;
    this.digester = new RunDigester(game, script);
    this.rules = new Rules(game.simulation, script);
    this.compared = script.sampling && new ComparedFrames(game, script.sampling);
    this.saveable = script.findsSaves ? [] : undefined;
  }

  /** Whether the present frame is one in which a digest is affordable. */
  get isSampled(): boolean {
    return this.compared === undefined || this.compared.includes(this.run.frame);
  }

  /** Of the present frame, if it has one. */
  get digest(): Uint32Array | undefined {
    return this.digested === this.run.frame ? this.digests.subarray(2 * this.digested) : undefined;
  }

  private isCompared(): boolean {
    const { compared } = this;
    if (this.run.game.page?.isHealing) return false;
    if (compared === undefined || compared.stride === 1) return true;
    const { frame, lastFrame, script } = this.run;
    const { from = Infinity, to = 0 } = script.keep ?? {};
    compared.watch(frame);
    return frame === lastFrame || (frame >= from && frame <= to) || compared.includes(frame);
  }

  private noteSaveable(world: unknown, saveable: number[]): void {
    const { run } = this;
    run.enterByCode(HOOK_CODES.canSave);
    if (!maySave(run.game.simulation, world)) return;
    // A save is of use only in a frame that is compared.
    if (saveable.at(-1) !== run.frame - 1) this.compared?.offer(run.frame);
    saveable.push(run.frame);
  }

  private addDigest(state: unknown): void {
    const { run, types, details } = this;
    const { frame } = run;
    this.digester.write(state, this.digests, 2 * frame, types);
    this.compared?.noteWork(this.digester.workOf(state));
    this.recorded = this.digested = frame;
    if (types?.heard && details.addTypes(frame, types)) this.nextNote = frame;
    if (frame < this.nextNote && !run.isCut) return;
    if (run.game.simulation.observe && isThenable(state))
      throw new Refusal('`observe` returned a promise; it must return the state at once');
    this.nextNote = details.add(frame, state, frame === run.lastFrame);
  }

  /** Notes the present frame, and gives its state. One that is passed over is observed only if it `isNeeded`. */
  add(world: unknown, isNeeded: boolean): unknown {
    const { run, rules } = this;
    if (this.saveable !== undefined) this.noteSaveable(world, this.saveable);
    const isCompared = this.isCompared();
    // In both runs alike, although only the first checks the rules.
    const isObserved = isCompared || isNeeded || run.game.simulation.invariants !== undefined;
    const state = isObserved ? run.observe(world) : undefined;
    if (isCompared) this.addDigest(state);
    else this.hasGaps = true;
    this.recorded = run.frame;
    if (rules.asked.length > 0) {
      run.enterByCode(HOOK_CODES.invariants);
      rules.check(state, run.frame);
    }
    return state;
  }

  /** A run that prepares a case records no frames, so it learns the cost of a digest here. */
  digestOf(state: unknown): Uint32Array {
    const words = new Uint32Array(2);
    this.digester.write(state, words, 0);
    if (this.run.script.prepare) this.compared?.noteWork(this.digester.workOf(state));
    return words;
  }

  /** The same for the whole world. One that cannot be digested gets a number that differs from call to call. */
  digestOfWorld(world: unknown): Uint32Array {
    const { game, script } = this.run;
    const words = new Uint32Array(2);
    try {
      game.saveDigester.write(world, words, 0);
      if (script.prepare) this.compared?.noteWork(game.saveDigester.work);
    } catch {
      words.fill(game.position[POSITION.count] as number);
    }
    return words;
  }

  /** Whether the state is still the one recorded for this frame, if one was. */
  isUnchanged(world: unknown): boolean {
    const { digest } = this;
    const now = digest && this.digestOf(this.run.observe(world));
    return now?.[0] === digest?.[0] && now?.[1] === digest?.[1];
  }

  result(): Pick<Trace, 'digests'> & Partial<Trace> {
    const words = 2 * (this.recorded + 1);
    const { violations, hasCompared } = this.rules;
    this.compared?.end();
    return {
      digests: words === this.digests.length ? this.digests : this.digests.slice(0, words),
      ...(this.hasGaps && { moments: this.compared?.moments ?? [] }),
      ...(this.saveable && { saveable: this.saveable }),
      ...this.details.result(),
      ...(this.digester.hasLayout && { hasLayout: true }),
      ...(violations.length > 0 && { violations }),
      ...(hasCompared.size > 0 && { hasCompared: [...hasCompared] }),
    };
  }
}
