import type { Simulation } from '../contract/simulation.ts';
import { asSimulation, infoOf } from '../contract/validate.ts';
import { infoOfPage, isPage } from '../contract/validate-page.ts';
import { plainMessage } from '../protocol/counters.ts';
import { NOTHING_HELD } from '../protocol/holding.ts';
import type { Loaded, LoadRequest, PlayRequest } from '../protocol/messages.ts';
import { unpackScripts } from '../protocol/packed-scripts.ts';
import { HOOK_CODES, IDLE, POSITION, readPosition } from '../protocol/position.ts';
import type { Trace } from '../protocol/trace.ts';
import { Digester, type DigesterOptions } from '../state/digester.ts';
import { watchProxies } from '../state/strict/proxies.ts';
import { Coverage } from './coverage.ts';
import type { ExploredGame } from './explore/driver.ts';
import { readFunctionTags } from './function-texts.ts';
import { isolateWorlds } from './isolation.ts';
import { saltedHash } from './json.ts';
import type { LoadedGame, Runtime } from './player/loaded-game.ts';
import { playAll, threw } from './player/play.ts';
import { Probes } from './probes/probes.ts';
import { Outside } from './sources/outside.ts';

/** What a sandbox needs of the engine that it is in. */
export interface Platform extends Pick<Runtime, 'nextTurn' | 'packSave' | 'unpackSave' | 'rethrowStray'> {
  readonly position: Int32Array;
  readonly heartbeat?: () => void;
  readonly accelerator?: DigesterOptions['accelerator'];
  /** In the place of the real date. */
  readonly nowMs?: () => number;
  /** Patches the clocks and sources that only this runtime has. */
  patch?(outside: Outside): void;
  /** Whether the process should be replaced before the game's leaks end it. */
  isShortOfMemory?(): boolean;
  /** The counters of the game's bundle, if it has any. Runs none of the game. */
  importHits?(): Promise<Uint8Array | undefined>;
  /** Evaluates the game's bundle, afresh at each call. */
  importGame(): Promise<{ default?: unknown }>;
}

function withPlainMessage(trace: Trace): Trace {
  const { ending } = trace;
  if (ending.kind !== 'threw') return trace;
  return { ...trace, ending: { ...ending, message: plainMessage(ending.message) } };
}

export function playRequest(game: LoadedGame, coverage: Coverage, { packed }: PlayRequest): Promise<Trace[]> {
  return playAll(game, unpackScripts(packed), (trace) => {
    const newBlocks = coverage.takeNew();
    return withPlainMessage(newBlocks.length > 0 ? { ...trace, newBlocks } : trace);
  });
}

/** Owns a whole process or engine, patches its globals, and plays the game in it. */
export class Sandbox {
  /** Replaced by `load`. */
  coverage = new Coverage();
  private readonly platform: Platform;
  private game: ExploredGame | undefined;

  constructor(platform: Platform) {
    this.platform = platform;
  }

  /** Only after `load` has succeeded. */
  get loaded(): ExploredGame {
    return this.game as ExploredGame;
  }

  get simulation(): Simulation {
    return this.loaded.simulation;
  }

  async load({
    importedUnder,
    probes: sets,
    holding = NOTHING_HELD,
    experiment = {},
    usualLocal,
    makesSymbols,
  }: LoadRequest): Promise<Loaded> {
    const { platform } = this;
    const { position, accelerator, heartbeat } = platform;
    const probes = sets && new Probes(sets, position, experiment);
    const outside = new Outside(position, platform.nextTurn, holding, probes);
    const originMs = Date.now() - outside.clocks.realMs();
    outside.patchOwnRealm();
    platform.patch?.(outside);
    outside.log.take();
    watchProxies();

    let exported: unknown;
    try {
      position[POSITION.hook] = HOOK_CODES.import;
      const seed = holding.importSeed;
      const random = saltedHash(JSON.stringify(importedUnder ?? 0), seed?.random ?? 0);
      outside.reseed(seed && { ...seed, random });
      outside.setConditions(importedUnder);
      this.coverage = new Coverage(await platform.importHits?.());
      readFunctionTags(globalThis);
      exported = (await platform.importGame()).default;
      outside.setConditions(undefined);
    } catch (error) {
      const crash = threw(error, readPosition(position));
      return { crash: { ...crash, message: plainMessage(crash.message) } };
    } finally {
      position[POSITION.hook] = IDLE;
    }
    probes?.imported();

    // The verifier then starts again, in a browser.
    if (isPage(exported)) return { info: infoOfPage(exported) };
    const first = asSimulation(exported);
    const info = infoOf(first);
    const simulation =
      info.isolate || holding.modules ? isolateWorlds(first, () => this.importAgain()) : first;
    const runtime: Runtime = {
      ...platform,
      beginRun: (...start) => outside.beginRun(...start),
      fireFrameTimers: outside.frameTimers?.fireDue.bind(outside.frameTimers),
      setConditions: (conditions) => outside.setConditions(conditions),
      turn: () => outside.turn(),
      countAmbientReads: () => outside.log.ambientReads,
      takeReads: () => outside.takeReads(),
    };
    const digester = new Digester({ ignore: info.ignore, accelerator });
    const saveDigester = new Digester({ accelerator });
    this.game = {
      ...{ simulation, digester, saveDigester, runtime, position, heartbeat, probes },
      usualLocal,
      makesSymbols,
      hits: this.coverage.hits,
      nowMs: platform.nowMs ?? (() => originMs + outside.clocks.realMs()),
      isShortOfMemory: () => platform.isShortOfMemory?.() ?? false,
    };
    return { info: { ...info, importReads: outside.takeReads() } };
  }

  /** In the middle of a hook, which goes on afterwards. */
  private async importAgain(): Promise<Simulation> {
    const { position } = this.platform;
    const enter = (hook: number) => {
      position[POSITION.count] = (position[POSITION.count] as number) + 1;
      position[POSITION.hook] = hook;
    };
    const hook = position[POSITION.hook] as number;
    enter(HOOK_CODES.import);
    const exported = await this.platform.importGame();
    enter(hook);
    this.platform.heartbeat?.();
    return exported.default as Simulation;
  }

  play(request: PlayRequest): Promise<Trace[]> {
    return playRequest(this.loaded, this.coverage, request);
  }
}
