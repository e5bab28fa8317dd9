import { createRequire, syncBuiltinESMExports } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { HELD_LOCALE, localeSource } from '../sources/locale.ts';
import type { Outside } from '../sources/outside.ts';
import { RANDOM, randomBytes, randomUuid } from '../sources/randomness.ts';
import { callReal, row, type SourceRow, type Supply } from '../sources/source.ts';
import { holdAsyncWork } from './async-work.ts';
import { patchListings } from './listings.ts';
import { MACHINE } from './machine.ts';
import { onNewRealm } from './realms.ts';
import { shareSources } from './threads.ts';
import { patchTimerModules } from './timers.ts';

const require = createRequire(import.meta.url);
const crypto = () => require('node:crypto');
let gc: (() => void) | undefined;

function toHrtime(sinceNs: bigint, [seconds, nanoseconds] = [0, 0]): [number, number] {
  const ns = sinceNs - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds);
  return [Number(ns / 1_000_000_000n), Number(ns % 1_000_000_000n)];
}

/** What `crypto.randomInt` gives for these arguments and this fraction of their range. */
function intAt(fraction: number, args: readonly unknown[]): number {
  const [min = 0, max = 0] = (args[1] === undefined ? [0, ...args] : args) as number[];
  return min + Math.floor(fraction * (max - min));
}

const nowNs = (supply: Supply) => BigInt(Math.round(supply.elapsedMs() * 1e6));

/** A clock that counts seconds from some start of its own. */
const uptime = (name: string, owner: SourceRow['owner']) =>
  row<number>({
    kind: 'wall-clock',
    name,
    owner,
    hold: (supply) => supply.elapsedMs() / 1000,
  });

const ofNavigator = (key: string, held: unknown): SourceRow => ({
  ...localeSource(`navigator.${key}`, () => held),
  owner: (realm) => realm.Navigator?.prototype,
  access: 'getter',
});

const NODE_SOURCES: readonly SourceRow[] = [
  ...['randomBytes', 'randomFillSync'].map((name) => row(randomBytes(`crypto.${name}`, crypto))),
  randomUuid(crypto),
  row<number | undefined>({
    ...RANDOM,
    name: 'crypto.randomInt',
    owner: crypto,
    vary(run, call) {
      const drawn = run.draw();
      return callReal(call) === undefined ? undefined : intAt(run.rareDraws.next() ?? drawn, call.args);
    },
    hold: (supply, own, { args }) => (own === undefined ? own : intAt(supply.draw(), args)),
  }),
  row<bigint>({
    kind: 'wall-clock',
    name: 'process.hrtime.bigint',
    owner: () => process.hrtime,
    hold: nowNs,
  }),
  row<[number, number]>({
    kind: 'wall-clock',
    name: 'process.hrtime',
    owner: () => process,
    hold: (supply, _, { args }) => toHrtime(nowNs(supply), args[0] as [number, number]),
  }),
  uptime('process.uptime', () => process),
  uptime('os.uptime', () => require('node:os')),
  ofNavigator('language', HELD_LOCALE.language),
  ofNavigator('languages', [HELD_LOCALE.language]),
  ...MACHINE,
];

/** Watches the game ask the environment for the language or the time zone. */
function watchEnvironment({ reader }: Outside): void {
  process.env = new Proxy(process.env, {
    get(env, key) {
      if (typeof key !== 'string' || !/^(LANG|LANGUAGE|LC_\w+|TZ)$/.test(key)) return Reflect.get(env, key);
      const held = key === 'TZ' ? HELD_LOCALE.timeZone : 'en_US.UTF-8';
      return reader.read(
        localeSource(`process.env.${key}`, () => held),
        () => env[key],
      );
    },
    set: (env, key, value) => Reflect.set(env, key, value),
  });
}

export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  gc ??= runInNewContext('gc') as () => void;
  gc();
}

export function patchNodeSources(outside: Outside): void {
  outside.reader.install(NODE_SOURCES, globalThis);
  syncBuiltinESMExports();
}

/** Does for Node's own sources, timers and async work what `Outside` does for the standard ones. */
export function patchNode(outside: Outside, threadProgram: string): void {
  shareSources(outside, threadProgram);
  outside.watchDeferred(process, 'nextTick', 'process.nextTick', [...outside.reader.policies]);
  patchTimerModules(outside);
  patchListings(outside.reader);
  holdAsyncWork(outside.asyncOrder);
  watchEnvironment(outside);
  onNewRealm((realm) => outside.patchRealm(realm));
  outside.collectGarbage = collectGarbage;
  patchNodeSources(outside);
}
