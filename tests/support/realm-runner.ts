import { createRequire } from 'node:module';
import { join } from 'node:path';
import { constants, createContext, Script as VmScript } from 'node:vm';
import { MessageChannel, moveMessagePortToContext, receiveMessageOnPort } from 'node:worker_threads';
import { transformSync } from 'esbuild';
import { Malformed } from '../../src/contract/refusal.ts';
import { Instrumenter } from '../../src/instrument/instrumenter.ts';
import { ownOrigins } from '../../src/instrument/origins.ts';
import { parseScript } from '../../src/instrument/script.ts';
import { bundle } from '../../src/node/bundle/esbuild.ts';
import { makesSymbols } from '../../src/node/bundle/game.ts';
import { CODE_GLOBALS, HITS } from '../../src/protocol/counters.ts';
import type { Experiment } from '../../src/protocol/experiment.ts';
import type { Loaded, LoadRequest, Message } from '../../src/protocol/messages.ts';
import { packScripts } from '../../src/protocol/packed-scripts.ts';
import { type Build, buildFor, importConditions } from '../../src/protocol/places.ts';
import type { Runner } from '../../src/protocol/runner.ts';
import type { Script } from '../../src/protocol/script.ts';
import type { ProbeSet } from '../../src/protocol/source-kinds.ts';
import { type Crash, lostTrace, type Trace } from '../../src/protocol/trace.ts';
import { Unavailable } from '../../src/verify/context.ts';
import { shareHits } from './coverage/hits.ts';
import type { RealmRequest, RealmSettings } from './realm.entry.ts';

export const GAME_FILE = 'game.js';

const entry = await bundle({
  entryPoints: [join(import.meta.dirname, 'realm.entry.ts')],
  format: 'iife',
  globalName: 'realm',
  platform: 'node',
});
const SANDBOX = new VmScript(`(require, Buffer) => { ${entry}\nreturn realm; }`, { filename: 'sandbox.js' });
const require = createRequire(import.meta.url);

/** Instruments a module that imports nothing, as the body of a function. */
export function withCodeProbes(source: string, probes: readonly ProbeSet[] = ['code'], build?: Build) {
  const code = source
    .replace('export default', 'var __exported =')
    .replaceAll('process.env.NODE_ENV', build?.production ? "'production'" : "'test'");
  const script = parseScript({
    file: GAME_FILE,
    code,
    forms: ['module'],
    findOrigin: ownOrigins(code, GAME_FILE),
  });
  const instrumenter = new Instrumenter([script]);
  const instrumented = instrumenter.instrument(script, {
    host: { inNode: false, isSloppy: false, isOwn: true },
    counts: probes.includes('code') ? 'probes' : undefined,
    variables: probes.includes('modules') ? 'all' : undefined,
    isMinified: build?.minified,
  });
  return { code: instrumented.code, map: instrumenter.map };
}

/** Turns such a module into a function, with every line where it was. */
function compileGame(source: string, probes: readonly ProbeSet[] = [], build?: Build): VmScript {
  const { code } = withCodeProbes(source, probes, build);
  const counters = `const ${HITS} = globalThis.${CODE_GLOBALS.blocks};`;
  const game = `'use strict'; async (fc) => { ${counters} ${code}\nreturn { default: __exported }; }`;
  if (!build?.minified) return new VmScript(game, { filename: GAME_FILE });
  const { code: minified } = transformSync(game.replace('async', 'globalThis.game = async'), {
    minify: true,
  });
  return new VmScript(minified, { filename: 'minified.js' });
}

function cloneInto<Value>(realm: object, value: Value): Value {
  const { port1, port2 } = new MessageChannel();
  try {
    port1.postMessage(value);
    return receiveMessageOnPort(moveMessagePortToContext(port2, realm))?.message;
  } finally {
    port1.close();
  }
}

export interface RealmRunnerSettings extends Pick<RealmSettings, 'place' | 'fastCheck'> {
  readonly source: string;
  readonly probes?: readonly ProbeSet[] | undefined;
  readonly holding?: LoadRequest['holding'];
  readonly usualLocal?: LoadRequest['usualLocal'];
  /** Why this place cannot be had. */
  readonly unavailable?: string | undefined;
  onStart(): Pick<RealmSettings, 'id' | 'startMs' | 'clock'>;
  onRun(script: Script): void;
}

/** A runner whose process is a `node:vm` context. As with a real one, a lost process is replaced. */
export class RealmRunner implements Runner {
  isClosed = false;
  private readonly settings: RealmRunnerSettings;
  private handle: ((request: RealmRequest) => Promise<Message>) | undefined;
  private lost: Crash | undefined;

  constructor(settings: RealmRunnerSettings) {
    this.settings = settings;
  }

  async ask<Value>(request: RealmRequest): Promise<Value> {
    if (this.isClosed) throw new Error('the runner was closed');
    const message = structuredClone(await this.handle?.(request)) as Message;
    if (message.type === 'refusal') throw new Malformed(message.text);
    return (message as { value: Value }).value;
  }

  async load(experiment?: Experiment): Promise<Loaded> {
    const { source, place, probes, holding, fastCheck, unavailable, usualLocal, onStart } = this.settings;
    if (unavailable) throw new Unavailable(unavailable);
    const realm = createContext(constants.DONT_CONTEXTIFY);
    shareHits(realm);
    this.lost = undefined;
    this.handle = SANDBOX.runInContext(realm)(require, Buffer).start({
      ...onStart(),
      place,
      fastCheck,
      evaluateGame: () => compileGame(source, probes, buildFor(place)).runInContext(realm),
      clone: (value) => cloneInto(realm, value),
      nextTurn: (callback) => setImmediate(callback),
      onLost: (crash) => (this.lost ??= structuredClone(crash)),
    } satisfies RealmSettings);
    const importedUnder = importConditions(place);
    const loaded = await this.ask<Loaded>({
      type: 'load',
      probes,
      holding,
      importedUnder,
      experiment,
      usualLocal,
      makesSymbols: makesSymbols(source),
    });
    if ('crash' in loaded) this.lost ??= loaded.crash;
    return loaded;
  }

  async playAll(scripts: readonly Script[]): Promise<(Trace | undefined)[]> {
    if (!this.handle) await this.load(scripts[0]?.experiment);
    const traces: Trace[] = [];
    for (const script of scripts) {
      this.settings.onRun(script);
      const played = this.lost
        ? []
        : await this.ask<Trace[]>({ type: 'play', packed: packScripts([script]) });
      const { lost } = this;
      if (lost) {
        this.handle = undefined;
        return scripts.map((_, index) => (index === traces.length ? lostTrace(lost) : undefined));
      }
      traces.push(...played);
    }
    return traces;
  }

  async play(script: Script): Promise<Trace> {
    return (await this.playAll([script]))[0] as Trace;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    this.handle = undefined;
  }
}
