import { bytesOf } from '../../state/parts.ts';
import {
  type HeldSupply,
  type Interceptor,
  type Realm,
  type Source,
  wrapClass,
} from '../globals/interceptor.ts';

const viewOf = (data: ArrayBufferView | ArrayBuffer) =>
  ArrayBuffer.isView(data) ? bytesOf(data) : new Uint8Array(data);

/** A source that returns a buffer filled with random bytes, or nothing when it is given a callback. */
export function randomBytes(name: string): Source<ArrayBufferView | undefined> {
  return {
    kind: 'ambient-random',
    name,
    pack: (own) => own && viewOf(own).join(),
    unpack(packed, own) {
      if (own) viewOf(own).set(String(packed).split(',').map(Number));
      return own;
    },
    hold(supply, own) {
      if (own) viewOf(own).set(viewOf(own).map(() => 256 * supply.draw()));
      return own;
    },
  };
}

export const RANDOM_UUID: Source<string> = {
  kind: 'ambient-random',
  name: 'crypto.randomUUID',
  hold: (supply) =>
    'xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx'.replace(/x/g, () => Math.floor(16 * supply.draw()).toString(16)),
};

/** A source that returns a new date. `heldMs` gives its time when it is held. */
export function newDate(
  kind: Source['kind'],
  heldMs: (supply: HeldSupply, args: readonly unknown[]) => number,
): Source<Date> {
  const unpack = (time: unknown, date: Date) => {
    date.setTime(time as number);
    return date;
  };
  return {
    kind,
    name: 'new Date',
    pack: (date) => date.getTime(),
    unpack,
    hold: (supply, date, args) => unpack(heldMs(supply, args), date),
  };
}

export const clockSource = <Result>(name: string, hold: Source<Result>['hold']): Source<Result> => ({
  kind: 'wall-clock',
  name,
  hold,
});

/** Watches the randomness and the clocks that every engine has. */
export function watchAmbient(probe: Interceptor, realm: Realm): void {
  const dateMs = (supply: HeldSupply) => supply.dateMs();
  probe.watch(realm.Math, 'random', {
    kind: 'ambient-random',
    name: 'Math.random',
    hold: (supply) => supply.draw(),
  });
  probe.watch(realm.crypto, 'getRandomValues', randomBytes('crypto.getRandomValues'));
  probe.watch(realm.crypto, 'randomUUID', RANDOM_UUID);
  probe.watch(realm.Date, 'now', clockSource('Date.now', dateMs));
  probe.watch(
    realm.performance,
    'now',
    clockSource('performance.now', (supply) => supply.elapsedMs()),
  );
  const now = newDate('wall-clock', dateMs);
  wrapClass<DateConstructor>(realm, 'Date', {
    apply: (Real) =>
      probe.intercept(
        clockSource('Date', (supply) => String(new Real(supply.dateMs()))),
        [],
        Real(),
      ),
    construct(Real, args, target) {
      const date = Reflect.construct(Real, args, target);
      return args.length > 0 ? date : probe.intercept(now, [], date);
    },
  });
}
