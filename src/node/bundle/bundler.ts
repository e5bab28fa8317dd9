import { realpathSync } from 'node:fs';
import { getOrInsert } from '../../contract/get-or-insert.ts';
import type { Build } from '../../protocol/places.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { type ReadGame, readGame } from './bundle-modules.ts';
import type { Target } from './environment.ts';
import { bundleGame, type GameBundle } from './game.ts';
import { inProduction, plainProject, viteProject } from './project.ts';
import { findConfiguredVite, findUnconfiguredVite } from './vite/find.ts';
import type { ViteSetup } from './vite/program.ts';

/** Vite may take this long whatever `--hang-seconds` says: it transforms the whole game at once. */
const MIN_VITE_MS = 60_000;

/** Finds out once what program a simulation is, and bundles each variant of it once. */
export class Bundler {
  /** Whether the bundles from now on are for evaluating afresh in each world. */
  isolate = false;
  /** Why some modules have no counters, although those were asked for. */
  warnings: readonly string[] = [];
  private readonly counts: boolean;
  private readonly file: string;
  private readonly viteMs: number;
  /** By their builds. */
  private readonly games = new Map<string, Promise<ReadGame>>();
  private readonly bundles = new Map<string, Promise<GameBundle>>();
  private readonly closing = new AbortController();

  constructor(file: string, hangMs: number, counts = false) {
    this.counts = counts;
    this.file = file;
    this.viteMs = Math.max(hangMs, MIN_VITE_MS);
  }

  private async throughVite(setup: ViteSetup, file: string): Promise<ReadGame> {
    const { runVite } = await import('./vite/run.ts');
    return readGame(viteProject(file, await runVite({ setup, file }, this.viteMs, this.closing.signal)));
  }

  private async readAsWritten(): Promise<ReadGame> {
    const file = realpathSync(this.file);
    const configured = findConfiguredVite(file);
    if (configured) return this.throughVite(configured, file);
    const plain = await readGame(await plainProject(file));
    const unconfigured = plain.usesVite && findUnconfiguredVite(file);
    return unconfigured ? this.throughVite(unconfigured, file) : plain;
  }

  private async read(build: Build | undefined): Promise<ReadGame> {
    const game = await getOrInsert(this.games, '', () => this.readAsWritten());
    if (this.counts) this.warnings = [...game.code.warnings];
    const project = build?.production ? inProduction(game.project) : game.project;
    return build ? getOrInsert(this.games, JSON.stringify(build), () => readGame(project, build)) : game;
  }

  /** With `isolate`, it is for evaluating afresh in each world, whatever the simulation says. */
  bundle(
    target: Target,
    sets: readonly ProbeSet[] = [],
    isolate = false,
    build?: Build,
  ): Promise<GameBundle> {
    const probes = [...new Set(sets)].filter((set) => set !== 'ambient' && set !== 'locale');
    const counts = this.counts && !build && target === 'child' && probes.length === 0;
    const variant = { target, probes, isolate: isolate || this.isolate, counts, build };
    return getOrInsert(this.bundles, JSON.stringify(variant), async () =>
      bundleGame(await this.read(build), variant),
    );
  }

  /** Ends Vite, if it is still at work. */
  close(reason?: unknown): void {
    this.closing.abort(reason);
  }
}
