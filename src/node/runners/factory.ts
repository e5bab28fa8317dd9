import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { Malformed } from '../../contract/refusal.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import { parseStack } from '../../protocol/experiment.ts';
import type { ExplorerProcess } from '../../protocol/exploration.ts';
import { forExploring, type Holding, NOTHING_HELD } from '../../protocol/holding.ts';
import type { Loaded } from '../../protocol/messages.ts';
import { importConditions, type Place } from '../../protocol/places.ts';
import type { Sampler } from '../../protocol/runner.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import type { Crash } from '../../protocol/trace.ts';
import { engineName } from '../../replay/engine-name.ts';
import type { RunnerFactory } from '../../verify/context.ts';
import type { CodeMap } from '../../verify/reach/code-map.ts';
import { Bundler } from '../bundle/bundler.ts';
import { importThrew } from '../bundle/load-errors.ts';
import { SourceLines } from '../files/source-lines.ts';
import { Lost } from '../process/connection.ts';
import { createLauncher } from './launcher.ts';
import { exploreIn } from './remote-explorer.ts';
import { RemoteRunner } from './remote-runner.ts';
import { MODULE_TRAITS } from './traits.ts';

export interface FactoryOptions {
  readonly hangMs: number;
  /** Count the blocks of the user's code that run. */
  readonly counts?: boolean | undefined;
  /** Ends every process; whatever they were asked rejects with the signal's reason. */
  readonly signal?: AbortSignal | undefined;
  /** For a page that a person is to watch. `onPause` is called when a run has stopped in the debugger, and `onClose` when its window has gone. */
  readonly shown?: { onPause(): void; onClose(): void } | undefined;
}

/** Runs one simulation's module in child processes and on other engines. */
export class NodeRunnerFactory implements RunnerFactory {
  readonly traits = MODULE_TRAITS;
  readonly lines: SourceLines;
  private readonly file: string;
  /** Known once `start` has succeeded. */
  info!: SimulationInfo;
  code: CodeMap | undefined;
  /** The process that `start` loaded. It takes part in no check. */
  samplingRunner!: RemoteRunner;
  private readonly signal: AbortSignal | undefined;
  private readonly bundler: Bundler;
  private readonly launcher: ReturnType<typeof createLauncher>;
  private readonly runners = new Set<RemoteRunner>();
  /** Started ahead of need, so that the next fresh process of that sort is there when it is asked for. */
  private spare: { readonly sort: string; readonly runner: RemoteRunner } | undefined;
  private readonly abort = () => void this.close();

  constructor(file: string, { hangMs, signal, counts }: FactoryOptions) {
    this.file = file;
    this.lines = new SourceLines(file);
    this.bundler = new Bundler(file, hangMs, counts);
    this.launcher = createLauncher(this.bundler, this.lines, hangMs);
    this.signal = signal;
    signal?.addEventListener('abort', this.abort);
  }

  /** Loads the simulation. Gives the crash if importing it ends the process. */
  async start(): Promise<Crash | undefined> {
    const found = await stat(this.file).catch(() => undefined);
    if (!found) throw new Malformed('there is no such file');
    if (!found.isFile()) {
      const hint = existsSync(join(this.file, 'index.html'))
        ? '; to check its page, name its index.html'
        : '';
      throw new Malformed(`this is not a file${hint}`);
    }
    let loaded = await this.loadFirst();
    if ('info' in loaded && loaded.info.isolate && !loaded.info.page) {
      // Only the simulation itself can say so, and then it needs other bundles.
      this.bundler.isolate = true;
      await this.closeRunners();
      loaded = await this.loadFirst();
    }
    this.code = (await this.bundler.bundle('child')).code;
    if ('info' in loaded) this.info = loaded.info;
    else if (loaded.crash.kind === 'threw') {
      const found = this.lines.locate(parseStack(loaded.crash.stack ?? ''));
      const at = found?.via ?? found;
      throw new Malformed(importThrew(`${loaded.crash.message}${at ? `, at ${at.file}:${at.line}` : ''}`));
    }
    if ('crash' in loaded) return loaded.crash;
    if (this.info.hooks.includes('local') && !this.info.page) await this.findUsualLocal();
    return undefined;
  }

  private async findUsualLocal(): Promise<void> {
    this.launcher.known.usualLocal = await this.sampler.usualLocal();
    // The process that found it keeps it, but the spare was started without.
    void this.spare?.runner.close();
    this.spare = undefined;
  }

  /** For a module that defines a page: its hooks, to run beside that page. */
  async bundleForPage(): Promise<string> {
    return (await this.bundler.bundle('page')).file;
  }

  get warnings(): string[] {
    return [...this.bundler.warnings];
  }

  private loadFirst(): Promise<Loaded> {
    this.spare = undefined;
    this.samplingRunner = this.open();
    return this.samplingRunner.load();
  }

  /** In a process of its own: arbitraries can touch the game's state, and the game can take a process down. */
  get sampler(): Sampler {
    const call = <Value>(method: keyof Sampler, argument?: unknown) =>
      this.samplingRunner.ask<Value>({ type: 'sample', method, argument }).catch((error) => {
        throw error instanceof Lost
          ? new Malformed(`generating \`input\`, \`levels\` or \`local\` failed: ${error.message}`)
          : error;
      });
    return {
      sample: (seed) => call('sample', seed),
      idle: () => call('idle'),
      examples: () => call('examples'),
      simplerInputs: (input) => call('simplerInputs', input),
      simplerLevels: (level) => call('simplerLevels', level),
      usualLocal: () => call('usualLocal'),
      allowedLocals: (candidates) => call('allowedLocals', candidates),
    };
  }

  private launch(
    place: Place | undefined,
    probes: readonly ProbeSet[] | undefined,
    holding: Holding,
  ): RemoteRunner {
    this.signal?.throwIfAborted();
    const launch =
      place?.kind === 'engine'
        ? this.launcher.onEngine(place.engine, probes, holding)
        : this.launcher.inChild(place, probes, holding);
    const runner: RemoteRunner = new RemoteRunner(launch, () => this.runners.delete(runner));
    this.runners.add(runner);
    // With probes the import waits for the first script, which says what to hold. Errors show at the first request.
    (probes ? runner.connect() : runner.load()).catch(() => {});
    return runner;
  }

  open(place?: Place, probes?: readonly ProbeSet[], holding: Holding = NOTHING_HELD): RemoteRunner {
    if (probes || (place && (place.kind !== 'process' || importConditions(place))))
      return this.launch(place, probes, holding);
    const { spare } = this;
    const sort = JSON.stringify(holding);
    if (spare && spare.sort !== sort) void spare.runner.close();
    const runner = spare?.sort === sort ? spare.runner : this.launch(undefined, undefined, holding);
    this.spare = { sort, runner: this.launch(undefined, undefined, holding) };
    return runner;
  }

  openExplorer(holding: Holding = NOTHING_HELD): ExplorerProcess {
    return exploreIn(this.launch(undefined, undefined, forExploring(holding)));
  }

  async probedCode(holding: Holding = NOTHING_HELD, place?: Place): Promise<CodeMap | undefined> {
    return (await this.launcher.bundle('child', ['code'], holding, place)).code;
  }

  /** The furthest that any run under way has got, or 0. */
  get furthestFrame(): number {
    return Math.max(0, ...Array.from(this.runners, (runner) => runner.frame() ?? 0));
  }

  engineLabel(engine?: string): string {
    return engine === undefined ? engineName() : (this.launcher.labels.get(engine) ?? engine);
  }

  private async closeRunners(reason?: Error): Promise<void> {
    await Promise.all(Array.from(this.runners, (runner) => runner.close(reason)));
  }

  async close(): Promise<void> {
    const { signal } = this;
    signal?.removeEventListener('abort', this.abort);
    const reason = signal?.aborted ? signal.reason : undefined;
    this.bundler.close(reason);
    await this.closeRunners(reason);
  }
}
