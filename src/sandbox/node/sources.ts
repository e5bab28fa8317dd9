import { createRequire, syncBuiltinESMExports } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { HELD_LOCALE, localeSource } from '../sources/locale.ts';
import type { Outside } from '../sources/outside.ts';
import { RANDOM, randomBytes, randomUuid } from '../sources/randomness.ts';
import { callReal, type HeldSupply, row, type SourceRow } from '../sources/source.ts';
import { holdAsyncWork } from './async-work.ts';
import { patchListings } from './listings.ts';
import { MACHINE } from './machine.ts';
import { onNewRealm } from './realms.ts';
import { patchTimerModules } from './timers.ts';

const require = createRequire(import.meta.url);
const crypto = () => require('node:crypto');
const realNs = process.hrtime.bigint;
let gc: (() => void) | undefined;

const toNs = (ms: number) => BigInt(Math.round(ms * 1e6));

function toHrtime(nowNs: bigint, [seconds, nanoseconds] = [0, 0]): [number, number] {
  const ns = nowNs - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds);
  return [Number(ns / 1_000_000_000n), Number(ns % 1_000_000_000n)];
}

/** What `crypto.randomInt` gives for these arguments and this fraction of their range. */
function intAt(fraction: number, args: readonly unknown[]): number {
  const [min = 0, max = 0] = (args[1] === undefined ? [0, ...args] : args) as number[];
  return min + Math.floor(fraction * (max - min));
}

const heldNs = (supply: HeldSupply) => toNs(supply.elapsedMs());

/** A clock that counts seconds from some start of its own. */
const uptime = (name: string, owner: SourceRow['owner']) =>
  row<number>({
    kind: 'wall-clock',
    name,
    owner,
    vary: ({ clocks }, call) => callReal<number>(call) + clocks.readSkewMs() / 1000,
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
    vary({ rareDraws }, call) {
      const drawn = callReal<number | undefined>(call);
      const fraction = drawn === undefined ? undefined : rareDraws.next();
      return fraction === undefined ? drawn : intAt(fraction, call.args);
    },
    hold: (supply, own, { args }) => (own === undefined ? own : intAt(supply.draw(), args)),
  }),
  row<bigint>({
    kind: 'wall-clock',
    name: 'process.hrtime.bigint',
    owner: () => process.hrtime,
    vary: ({ clocks }) => realNs() + toNs(clocks.readSkewMs()),
    hold: heldNs,
  }),
  row<[number, number]>({
    kind: 'wall-clock',
    name: 'process.hrtime',
    owner: () => process,
    vary: ({ clocks }, { args }) =>
      toHrtime(realNs() + toNs(clocks.readSkewMs()), args[0] as [number, number]),
    hold: (supply, _, { args }) => toHrtime(heldNs(supply), args[0] as [number, number]),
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

/** Does for Node's own sources, timers and async work what `Outside` does for the standard ones. */
export function patchNode(outside: Outside): void {
  outside.reader.install(NODE_SOURCES, globalThis);
  outside.watchDeferred(process, 'nextTick', 'process.nextTick', [...outside.reader.policies]);
  patchTimerModules(outside);
  patchListings(outside.reader);
  holdAsyncWork(outside.asyncOrder);
  watchEnvironment(outside);
  onNewRealm((realm) => outside.patchRealm(realm));
  outside.collectGarbage = collectGarbage;
  syncBuiltinESMExports();
}
