import { createRequire, syncBuiltinESMExports } from 'node:module';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import type { Clocks } from '../globals/clocks.ts';
import type { Globals } from '../globals/globals.ts';
import { type HeldSupply, type Interceptor, wrapMethod } from '../globals/interceptor.ts';
import { clockSource, RANDOM_UUID, randomBytes } from '../probes/ambient.ts';
import { watchDeferred } from '../probes/deferred.ts';
import { HELD_LOCALE, localeSource } from '../probes/locale.ts';
import { holdAsyncWork } from './async-work.ts';
import { onNewRealm } from './realms.ts';
import { patchTimerModules } from './timers.ts';

const require = createRequire(import.meta.url);
let gc: (() => void) | undefined;

const toNs = (ms: number) => BigInt(Math.round(ms * 1e6));

function toHrtime(nowNs: bigint, [seconds, nanoseconds] = [0, 0]): [number, number] {
  const ns = nowNs - BigInt(seconds) * 1_000_000_000n - BigInt(nanoseconds);
  return [Number(ns / 1_000_000_000n), Number(ns % 1_000_000_000n)];
}

function skewClocks(clocks: Clocks): void {
  const realNs = process.hrtime.bigint;
  const realUptime = process.uptime;
  const bigint = () => realNs() + toNs(clocks.readSkewMs());
  process.hrtime = Object.assign((since?: [number, number]) => toHrtime(bigint(), since), { bigint });
  process.uptime = () => realUptime() + clocks.readSkewMs() / 1000;
}

/** Watches the game ask the environment, or Node's `navigator`, for the language or the time zone. */
function watchEnvironment({ log, interceptors }: Globals): void {
  const { language, timeZone } = HELD_LOCALE;
  const seen = (name: string, value: unknown, held: unknown) => {
    log.note('locale');
    const source = localeSource(name, () => held);
    return interceptors.reduce((own, interceptor) => interceptor.intercept(source, [], own), value);
  };
  process.env = new Proxy(process.env, {
    get(env, key) {
      const isLocale = typeof key === 'string' && /^(LANG|LANGUAGE|LC_\w+|TZ)$/.test(key);
      return isLocale
        ? seen(`process.env.${key}`, env[key], key === 'TZ' ? timeZone : 'en_US.UTF-8')
        : Reflect.get(env, key);
    },
    set: (env, key, value) => Reflect.set(env, key, value),
  });
  const prototype = globalThis.Navigator?.prototype ?? {};
  for (const key of ['language', 'languages']) {
    const real = Object.getOwnPropertyDescriptor(prototype, key)?.get;
    if (!real) continue;
    Object.defineProperty(prototype, key, {
      get() {
        return seen(`navigator.${key}`, real.call(this), key === 'language' ? language : [language]);
      },
    });
  }
}

/** What `crypto.randomInt` gives for these arguments and this fraction of their range. */
function intAt(fraction: number, args: readonly unknown[]): number {
  const [min = 0, max = 0] = (args[1] === undefined ? [0, ...args] : args) as number[];
  return min + Math.floor(fraction * (max - min));
}

function drawRarely({ rareDraws, log }: Globals): void {
  for (const name of ['randomBytes', 'randomFillSync', 'randomUUID']) {
    wrapMethod(require('node:crypto'), name, (real, self, args) => {
      log.note('random');
      return real.apply(self, args);
    });
  }
  wrapMethod(require('node:crypto'), 'randomInt', (real, self, args) => {
    const drawn = real.apply(self, args);
    const fraction = typeof drawn === 'number' ? rareDraws.next() : undefined;
    return fraction === undefined ? drawn : intAt(fraction, args);
  });
}

export function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  gc ??= runInNewContext('gc') as () => void;
  gc();
}

function watchSources(probe: Interceptor): void {
  const crypto = require('node:crypto');
  for (const name of ['randomBytes', 'randomFillSync'])
    probe.watch(crypto, name, randomBytes(`crypto.${name}`));
  probe.watch(crypto, 'randomUUID', RANDOM_UUID);
  probe.watch<number | undefined>(crypto, 'randomInt', {
    kind: 'ambient-random',
    name: 'crypto.randomInt',
    hold: (supply, own, args) => (own === undefined ? own : intAt(supply.draw(), args)),
  });
  const heldNs = (supply: HeldSupply) => toNs(supply.elapsedMs());
  probe.watch(process.hrtime, 'bigint', clockSource('process.hrtime.bigint', heldNs));
  probe.watch(
    process,
    'hrtime',
    clockSource('process.hrtime', (supply, _, [since]) =>
      toHrtime(heldNs(supply), since as [number, number]),
    ),
  );
  probe.watch(
    process,
    'uptime',
    clockSource('process.uptime', (supply) => supply.elapsedMs() / 1000),
  );
  watchDeferred(probe, process, 'nextTick', 'process.nextTick');
}

/** Does for Node's own clocks, timers, randomness and async work what `Globals` does for the standard ones. */
export function patchNode(globals: Globals): void {
  skewClocks(globals.clocks);
  patchTimerModules(globals);
  holdAsyncWork(globals.asyncOrder);
  drawRarely(globals);
  watchEnvironment(globals);
  onNewRealm((realm) => globals.patchRealm(realm));
  globals.collectGarbage = collectGarbage;
  for (const interceptor of globals.interceptors) watchSources(interceptor);
  syncBuiltinESMExports();
}
