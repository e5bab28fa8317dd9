import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';
import type { Json } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import { type Holding, withSpans } from '../../protocol/holding.ts';
import type { Loaded } from '../../protocol/messages.ts';
import { buildFor, importConditions, type Place } from '../../protocol/places.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { isEngineKind } from '../../protocol/source-kinds.ts';
import { Unavailable } from '../../verify/context.ts';
import type { Bundler } from '../bundle/bundler.ts';
import type { Target } from '../bundle/environment.ts';
import type { GameBundle } from '../bundle/game.ts';
import { doesNotLoadOn } from '../bundle/load-errors.ts';
import { connectTo } from '../engines/engine.ts';
import { describeMissing, findEngine } from '../engines/find.ts';
import type { SourceLines } from '../files/source-lines.ts';
import { Lost } from '../process/connection.ts';
import { startOwnChild } from '../process/own-child.ts';
import { confirmLocale, localeEnv } from './locales.ts';
import type { Launch } from './remote-runner.ts';

/** Knows how to start and load one simulation in each kind of place. */
export function createLauncher(bundler: Bundler, lines: SourceLines, hangMs: number) {
  /** Of the engines that have been found, by name. */
  const labels = new Map<string, string>();
  /** What every process is told of the simulation, once the first has found it out. */
  const known: { usualLocal?: Json | undefined } = {};
  /** Every locale's process is opened at once. Imports that share a core could all run out of time, and many are never needed. */
  const whenCoreIsFree = pLimit(Math.max(2, availableParallelism()));

  /** From the plain bundle, so that every place is told the same. */
  const facts = async () => ({ ...known, makesSymbols: (await bundler.bundle('child')).makesSymbols });

  async function bundle(
    target: Target,
    probes: readonly ProbeSet[] = [],
    holding: Holding,
    place?: Place,
  ): Promise<GameBundle> {
    // Holding `**` takes the same bundle as watching it.
    const sets = holding.sources.some(({ kind }) => isEngineKind(kind))
      ? [...probes, 'engine' as const]
      : probes;
    const built = await bundler.bundle(target, sets, holding.modules, buildFor(place));
    lines.addBundle(built.file, built.findFunction);
    if (built.unminified) lines.addBundle(built.unminified);
    return built;
  }

  function inChild(place: Place | undefined, probes: readonly ProbeSet[] | undefined, held: Holding): Launch {
    const locale = place?.kind === 'locale' && localeEnv(place);
    const importedUnder = importConditions(place);
    const cannotBuild = (error: { message: string }): never => {
      if (place?.kind !== 'build') throw error;
      throw new Unavailable(
        `the simulation does not load once it is built with its packages: ${error.message}`,
      );
    };
    return {
      inTurn: whenCoreIsFree,
      async connect() {
        const { file, project } = await bundle('child', probes, held, place).catch(cannotBuild);
        return startOwnChild(file, hangMs, { ...project.env, ...locale }, project.conditions);
      },
      async load(connection, experiment) {
        const { file } = await bundle('child', probes, held, place);
        const holding = withSpans(held, (line) => lines.spansOf(line, file));
        const told = await facts();
        const loaded = await connection
          .ask<Loaded>({ type: 'load', probes, importedUnder, holding, experiment, ...told })
          .catch((error) => (error instanceof Lost ? { crash: error.crash } : Promise.reject(error)));
        if (place?.kind === 'build' && 'crash' in loaded && loaded.crash.kind !== 'hung')
          cannotBuild(loaded.crash);
        if (place?.kind === 'locale' && 'info' in loaded) await confirmLocale(place, connection);
        return loaded;
      },
    };
  }

  function onEngine(name: string, probes: readonly ProbeSet[] | undefined, held: Holding): Launch {
    // Another engine cannot tell where a call is made, so it is only ever given whole kinds to hold.
    const holding = withSpans(held, () => []);
    const cannotLoad = ({ message }: { message: string }): never => {
      const label = labels.get(name);
      const why = message.replace(`${label} could not load the code: `, '');
      throw new Unavailable(doesNotLoadOn(label, why));
    };
    return {
      connect: async () => {
        const status = await findEngine(name);
        if (!status.found) throw new Unavailable(describeMissing(status));
        labels.set(name, status.engine.label);
        const { file, project } = await bundle(status.engine.platform, probes, held).catch(cannotLoad);
        return connectTo(status.engine, file, hangMs, project.env);
      },
      async load(connection, experiment) {
        const loaded = await connection
          .ask<Loaded>({
            type: 'load',
            probes: probes?.filter((set) => set === 'engine'),
            holding,
            experiment,
            ...(await facts()),
          })
          .catch((error) => {
            if (error instanceof Lost) return { crash: error.crash };
            return error instanceof Refusal ? Promise.reject(error) : cannotLoad(error);
          });
        return 'crash' in loaded && loaded.crash.kind !== 'hung' ? cannotLoad(loaded.crash) : loaded;
      },
    };
  }

  return { inChild, onEngine, bundle, labels, known };
}
