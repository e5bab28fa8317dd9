import type { AnyField, Experiment, Observations, WorldNote } from '../../protocol/experiment.ts';
import { snapshot } from '../../state/snapshot.ts';
import { accessAt, copyFields, type Roots } from './carry.ts';
import type { LoadedGame } from './loaded-game.ts';
import { findLayout } from './sharing.ts';

/** What the last run of this process has copied for the next one. */
let transferred: ((to: Roots) => void) | undefined;

/** What an experiment does with a run's worlds: it keeps them, watches a field, and moves fields between them. */
export class ExperimentNotes {
  private readonly game: LoadedGame;
  private readonly experiment: Experiment;
  private readonly observations: Observations;

  constructor(game: LoadedGame, experiment: Experiment, observations: Observations) {
    this.game = game;
    this.experiment = experiment;
    this.observations = observations;
  }

  private rootsOf(world: unknown): Roots {
    const { simulation, probes } = this.game;
    return {
      world: () => world,
      variable: () => probes?.modules?.ownVariables(),
      state: () => (simulation.observe ? simulation.observe(world) : world),
    };
  }

  private layoutOf(world: unknown) {
    return findLayout(world, (object) => this.game.probes?.modules?.nameOf(object));
  }

  private keep(when: WorldNote['when'], frame: number, world: unknown): void {
    const { observe, ignore = [] } = this.game.simulation;
    const variables = this.rootsOf(world).variable();
    // A class stands for its static fields.
    const values = Object.entries(variables ?? {}).map(([id, value]) => [
      id,
      typeof value === 'function' ? { ...value } : value,
    ]);
    this.observations.worlds.push({
      frame,
      when,
      world: snapshot(world),
      ...(values.length > 0 && { variable: snapshot(Object.fromEntries(values)) }),
      ...(observe && { state: snapshot(this.rootsOf(world).state(), { ignore }) }),
      ...this.layoutOf(world),
    });
  }

  /** A variable can be watched before there is a world. */
  begin(): void {
    if (this.experiment.writes?.of === 'variable') this.watchField(-1, undefined);
  }

  /** The world so far was only a rehearsal. */
  forgetWrites(): void {
    this.game.probes?.code?.watchFields(() => []);
    this.observations.writes.length = 0;
  }

  /** `frame` is -1 for a world that has just been made. */
  watchField(frame: number, world: unknown): void {
    const { writes } = this.experiment;
    const { probes, saveDigester } = this.game;
    if (!writes || frame < writes.after) return;
    const { of, paths, deep } = writes;
    probes?.code?.watchFields(() => {
      const root = this.rootsOf(world)[of]();
      const values = paths.map((path) =>
        of === 'variable' && !root ? probes.modules?.read(path) : accessAt(root, path)?.read(),
      );
      return deep ? values.map((value) => saveDigester.hex(value)) : values;
    });
  }

  /** Gives a function that puts the fields into another world. */
  private copy(world: unknown, fields: readonly AnyField[] = []): (to: Roots) => void {
    return copyFields(this.rootsOf(world), fields, fields.length > 0 ? this.layoutOf(world).sharing : []);
  }

  /** The state of this frame has just been digested, or viewed. */
  noteFrame(frame: number, world: unknown): void {
    const { worlds, worldAt, transfer } = this.experiment;
    if (worlds && frame === 0 && this.observations.worlds.length === 0) this.keep('created', frame, world);
    if (worldAt === frame) this.keep('played', frame, world);
    if (transfer?.frame === frame && transfer.as === 'from') transferred = this.copy(world, transfer.fields);
    else if (transfer?.frame === frame) transferred?.(this.rootsOf(world));
    this.watchField(frame, world);
  }

  /** Call just before `save`. Gives a function to call with each world that is loaded from that save. */
  noteSave(frame: number, world: unknown): (loaded: unknown) => void {
    if (this.experiment.worlds) this.keep('saved', frame, world);
    const paste = this.copy(world, this.experiment.carry);
    return (loaded) => paste(this.rootsOf(loaded));
  }

  noteSaved(frame: number, world: unknown): void {
    if (this.experiment.worlds) this.keep('after saving', frame, world);
  }

  noteLoad(frame: number, world: unknown): void {
    if (this.experiment.worlds) this.keep('loaded', frame, world);
    this.observations.undoneWrites.push(...this.observations.writes.splice(0));
    this.watchField(frame, world);
  }
}
