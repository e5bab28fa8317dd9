import { realpathSync } from 'node:fs';
import type { Build } from '../../protocol/places.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import type { Target } from './environment.ts';
import { bundleGame, type GameBundle, NotCounted } from './game.ts';
import { type Project, plainProject, viteProject } from './project.ts';
import { findConfiguredVite, findUnconfiguredVite } from './vite/find.ts';
import type { ViteSetup } from './vite/program.ts';

/** Vite may take this long whatever `--hang-seconds` says: it transforms the whole game at once. */
const MIN_VITE_MS = 60_000;

/** Finds out once what program a simulation is, and bundles each variant of it once. */
export class Bundler {
  /** Whether the bundles from now on are for evaluating afresh in each world. */
  isolate = false;
  /** Why the bundles have no counters, although those were asked for. */
  whyNotCounted: string | undefined;
  private readonly counts: boolean;
  private readonly file: string;
  private readonly viteMs: number;
  private readonly bundles = new Map<string, Promise<GameBundle>>();
  private readonly closing = new AbortController();
  private project: Promise<Project> | undefined;

  constructor(file: string, hangMs: number, counts = false) {
    this.counts = counts;
    this.file = file;
    this.viteMs = Math.max(hangMs, MIN_VITE_MS);
  }

  private async throughVite(setup: ViteSetup, file: string): Promise<Project> {
    const { runVite } = await import('./vite/run.ts');
    return viteProject(file, await runVite({ setup, file }, this.viteMs, this.closing.signal));
  }

  private async readProject(): Promise<Project> {
    const file = realpathSync(this.file);
    const configured = findConfiguredVite(file);
    if (configured) return this.throughVite(configured, file);
    const plain = await plainProject(file);
    const { usesVite } = await this.bundleOf(plain, 'child', []);
    const unconfigured = usesVite && findUnconfiguredVite(file);
    if (!unconfigured) return plain;
    this.bundles.clear();
    return this.throughVite(unconfigured, file);
  }

  private bundleOf(
    project: Project,
    target: Target,
    sets: readonly ProbeSet[],
    isolate = this.isolate,
    mayCount = true,
    build?: Build,
  ): Promise<GameBundle> {
    const probes = [...new Set(sets)].filter((set) => set !== 'ambient' && set !== 'locale');
    const counts =
      mayCount &&
      this.counts &&
      this.whyNotCounted === undefined &&
      target === 'child' &&
      probes.length === 0;
    const variant = { target, probes, isolate, counts, build };
    const key = JSON.stringify(variant);
    const bundle =
      this.bundles.get(key) ??
      bundleGame(project, variant).catch((error) => {
        if (!(error instanceof NotCounted)) throw error;
        if (isolate === this.isolate) this.whyNotCounted = error.message;
        return this.bundleOf(project, target, sets, isolate, false);
      });
    this.bundles.set(key, bundle);
    return bundle;
  }

  /** With `isolate`, it is for evaluating afresh in each world, whatever the simulation says. */
  async bundle(
    target: Target,
    probes: readonly ProbeSet[] = [],
    isolate = false,
    build?: Build,
  ): Promise<GameBundle> {
    this.project ??= this.readProject();
    const project = await this.project;
    if (build) return this.bundleOf(project, target, probes, isolate || this.isolate, false, build);
    const built = await this.bundleOf(project, target, probes, isolate || this.isolate);
    if (!isolate || this.isolate || !built.code || probes.includes('code')) return built;
    // Counters that stood for other blocks than the usual bundle's would make the reach wrong.
    const usual = await this.bundleOf(project, target, probes);
    const linesOf = ({ code }: GameBundle) => code?.blocks.map(({ file, line }) => `${file}:${line}`).join();
    return linesOf(built) === linesOf(usual) ? built : this.bundleOf(project, target, probes, true, false);
  }

  /** Ends Vite, if it is still at work. */
  close(reason?: unknown): void {
    this.closing.abort(reason);
  }
}
