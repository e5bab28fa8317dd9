import * as fc from 'fast-check';
import type { Json } from '../../src/contract/case.ts';
import { MODULE_TRAITS, PAGE_TRAITS } from '../../src/node/runners/traits.ts';
import { forExploring, type Holding, NOTHING_HELD, withSpans } from '../../src/protocol/holding.ts';
import type { Place } from '../../src/protocol/places.ts';
import type { Script } from '../../src/protocol/script.ts';
import type { ProbeSet } from '../../src/protocol/source-kinds.ts';
import type { Context, SourceLocator } from '../../src/verify/context.ts';
import { GAME_FILE, RealmRunner, withCodeProbes } from './realm-runner.ts';

export const TODAY_MS = Date.UTC(2030, 5, 15);

export interface ContextOptions
  extends Partial<Pick<Context, 'firstPlace' | 'shrinkBudgetMs' | 'causeBudgetMs'>> {
  /** What a run adds to the clock. Default: 1. Opening a runner adds `OPEN_MS`. */
  readonly runMs?: number;
  /** Each run says that its steps took ten seconds: always, or once a source is held. */
  readonly isSlow?: true | 'when holding';
  /** Searched with a page's traits. */
  readonly asPage?: boolean;
  /** Why a place cannot be had, if it cannot. */
  unavailable?(place: Place, probes?: readonly ProbeSet[]): string | false | undefined;
}

export interface TestContext extends Context {
  /** Every runner that was opened, with the scripts that it played. */
  readonly opened: { runner: RealmRunner; place: Place | undefined; scripts: Script[] }[];
}

const OPEN_MS = 50;
const ROUND_MS = 1000;

/** A location's excerpt is its own line alone. */
function locatorOf(source: string): SourceLocator {
  const lines = source.split('\n');
  const at = (line = 0) =>
    line > 0
      ? { file: GAME_FILE, line, excerpt: { firstLine: line, lines: lines.slice(line - 1, line) } }
      : undefined;
  return {
    locate: (stack) => at(stack.find(({ file }) => file === GAME_FILE)?.line),
    findLine: (pattern, from) =>
      at(lines.findIndex((text, index) => index + 1 >= (from?.line ?? 1) && pattern.test(text)) + 1),
    findCode: (code) =>
      source.includes(code) ? at(source.slice(0, source.indexOf(code)).split('\n').length) : undefined,
    location: (_, line) => at(line),
    lines: () => lines,
    nameOfFile: (file) => file,
    fileNamed: (name) => name,
  };
}

/**
 * A `Context` that starts no process and never reads the real clock. `source` is a module with no imports.
 * It has `fc`, and can call `hang()` or `process.exit(code)` to lose its process. `spend(ms)` moves the clock on.
 */
export async function openContext(source: string, options: ContextOptions = {}): Promise<TestContext> {
  const { runMs = 1, unavailable, firstPlace, shrinkBudgetMs = 25_000, causeBudgetMs = 30_000 } = options;
  const opened: TestContext['opened'] = [];
  let nowMs = 0;
  let id = 0;
  let usualLocal: Json | undefined;
  const clock = {
    nowMs: () => nowMs,
    spend: (ms: number) => {
      nowMs += ms;
    },
  };
  const onStart = () => ({ id: ++id, startMs: nowMs, clock });

  function open(place?: Place, probes?: readonly ProbeSet[], holding: Holding = NOTHING_HELD): RealmRunner {
    const scripts: Script[] = [];
    const runner = new RealmRunner({
      source,
      place,
      probes,
      holding: withSpans(holding, (line) => [{ ...line, from: 0, to: Infinity }]),
      fastCheck: fc,
      usualLocal,
      unavailable: (place && unavailable?.(place, probes)) || undefined,
      onStart,
      onRun(script) {
        nowMs += runMs;
        scripts.push(script);
      },
    });
    if (options.isSlow === true || (options.isSlow && holding.sources.length > 0)) {
      const playAll = runner.playAll.bind(runner);
      runner.playAll = async (scripts) =>
        (await playAll(scripts)).map((trace) => trace && { ...trace, ms: { step: 10_000 } });
    }
    nowMs += OPEN_MS;
    opened.push({ runner, place, scripts });
    return runner;
  }

  /** A round takes a second, whatever its work. */
  function openExplorer(holding: Holding = NOTHING_HELD) {
    const runner = open(undefined, undefined, forExploring(holding));
    let loading: Promise<unknown> | undefined;
    const ask = async (request) => {
      loading ??= runner.load();
      await loading;
      return runner.ask(request);
    };
    return {
      async round(round) {
        nowMs += ROUND_MS;
        const answer = await ask({ type: 'explore', round: { ...round, timeMs: Infinity } });
        return round.timeMs > ROUND_MS ? answer : { ...answer, ending: 'time' };
      },
      survey: (played) => ask({ type: 'survey', case: played }),
      shortcut: (request) => ask({ type: 'shortcut', ...request }),
      close: () => runner.close(),
    };
  }

  const samplingRunner = new RealmRunner({
    source,
    place: undefined,
    fastCheck: undefined,
    onStart,
    onRun() {},
  });
  const loaded = await samplingRunner.load();
  if ('crash' in loaded) throw new Error(`importing the game failed: ${loaded.crash.message}`);
  if (loaded.info.hooks.includes('local')) usualLocal = await samplingRunner.ask({ type: 'usualLocal' });
  return {
    info: loaded.info,
    traits: options.asPage ? PAGE_TRAITS : MODULE_TRAITS,
    holding: NOTHING_HELD,
    runners: {
      open,
      openExplorer,
      probedCode: async () => withCodeProbes(source).map,
      engineLabel: (engine = 'Node') => engine,
    },
    sampler: {
      sample: (argument) => samplingRunner.ask({ type: 'sample', argument }),
      examples: () => samplingRunner.ask({ type: 'examples' }),
      idle: () => samplingRunner.ask({ type: 'idle' }),
      simplerInputs: (argument) => samplingRunner.ask({ type: 'simplerInputs', argument }),
      simplerLevels: (argument) => samplingRunner.ask({ type: 'simplerLevels', argument }),
      usualLocal: () => samplingRunner.ask({ type: 'usualLocal' }),
      allowedLocals: (argument) => samplingRunner.ask({ type: 'allowedLocals', argument }),
    },
    samplingRunner,
    lines: locatorOf(source),
    todayMs: TODAY_MS,
    nowMs: () => nowMs,
    firstPlace,
    shrinkBudgetMs,
    causeBudgetMs,
    opened,
  };
}
