import { type Experiment, noObservations, type Observations } from '../../protocol/experiment.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { CodeProbe } from './code.ts';
import { ModuleState } from './modules.ts';
import { Probe } from './probe.ts';

/** Looking through all modules is slow, and another world's first few steps show what it touches. */
const SURVEYED_STEPS = 4;

/** The probes of one process. It exists only while a cause is being looked for. */
export class Probes {
  readonly probe: Probe;
  readonly modules: ModuleState | undefined;
  readonly code: CodeProbe | undefined;
  private readonly atImport = noObservations();
  private surveysLeft = 0;

  constructor(sets: readonly ProbeSet[], position: Int32Array, experiment: Experiment) {
    this.probe = new Probe(sets, position);
    this.modules = sets.includes('modules') ? new ModuleState(sets.includes('own-state')) : undefined;
    this.modules?.install();
    this.code = sets.includes('code') ? new CodeProbe(this.probe, position) : undefined;
    this.probe.begin(experiment, this.atImport, true);
  }

  imported(): void {
    const { variables } = this.probe.experiment;
    this.probe.end();
    this.modules?.noteImported(typeof variables === 'object' ? variables : []);
  }

  begin(experiment: Experiment, observations: Observations): void {
    this.modules?.reset();
    this.surveysLeft = SURVEYED_STEPS;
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

  /** Another world, or `view`, is about to do something. Call the result when it has. */
  otherWorld(): () => void {
    const { variables } = this.probe.experiment;
    if (typeof variables === 'object' && this.modules) return this.modules.checkpoint(variables);
    return () => {
      if (this.surveysLeft-- > 0) this.survey();
    };
  }
}
