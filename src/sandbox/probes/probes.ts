import { type Experiment, noObservations, type Observations } from '../../protocol/experiment.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import type { Realm } from '../patching.ts';
import type { ProbeHooks } from '../player/loaded-game.ts';
import { CodeProbe } from './code.ts';
import { ModuleState } from './modules.ts';
import { Probe } from './probe.ts';

/** Looking through all modules is slow, and another world's first few moves show what it touches. */
const SURVEYED_MOVES = 4;

/** The probes of one process. It exists only while a cause is being looked for. */
export class Probes implements ProbeHooks {
  readonly probe: Probe;
  private readonly modules: ModuleState | undefined;
  private readonly code: CodeProbe | undefined;
  private readonly atImport = noObservations();
  private surveysLeft = 0;

  constructor(sets: readonly ProbeSet[], position: Int32Array, experiment: Experiment) {
    this.probe = new Probe(sets, position);
    this.modules = sets.includes('modules') ? new ModuleState(sets.includes('own-state')) : undefined;
    this.modules?.install();
    this.code = sets.includes('code') ? new CodeProbe(this.probe, position) : undefined;
    this.probe.begin(experiment, this.atImport, true);
  }

  /** Call before the game is imported. */
  install(realm: Realm): void {
    this.code?.install(realm);
  }

  imported(): void {
    const { variables } = this.probe.experiment;
    this.probe.end();
    this.modules?.noteImported(typeof variables === 'object' ? variables : []);
  }

  begin(experiment: Experiment, observations: Observations): void {
    this.modules?.reset();
    this.surveysLeft = SURVEYED_MOVES;
    this.code?.reset(experiment.branchesFrom !== undefined);
    const { calls, sites, differing, races } = this.atImport;
    Object.assign(observations, {
      calls: [...calls],
      sites: [...sites],
      differing: [...differing],
      races: [...races],
    });
    this.probe.begin(experiment, observations);
  }

  end(): void {
    this.survey();
    this.code?.reset();
    this.probe.end();
  }

  private survey(): void {
    const { experiment, observations } = this.probe;
    if (experiment.variables === 'survey')
      observations.variables.push(...(this.modules?.changed().slice(0, 500) ?? []));
  }

  unwatched<Result>(work: () => Result): Result {
    return this.probe.unwatched(work);
  }

  watchFields(read: () => unknown[]): void {
    this.code?.watchFields(read);
  }

  moduleName(object: object): string | undefined {
    return this.modules?.nameOf(object);
  }

  readVariable(id: string): unknown {
    return this.modules?.read(id);
  }

  ownVariables(): object | undefined {
    return this.modules?.own();
  }

  otherWorld(): () => void {
    const { variables } = this.probe.experiment;
    if (typeof variables === 'object' && this.modules) return this.modules.checkpoint(variables);
    return () => {
      if (this.surveysLeft-- > 0) this.survey();
    };
  }
}
