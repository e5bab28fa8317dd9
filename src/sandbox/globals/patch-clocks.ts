import { HELD_START_MS } from '../../protocol/holding.ts';
import type { Clocks } from './clocks.ts';
import { type HeldSupply, type Realm, watchInstances, wrapClass, wrapMethod } from './interceptor.ts';

/** The methods of a date that tell which day or hour it is. */
const CALENDAR_METHOD = /^(get(UTC)?(FullYear|Year|Month|Date|Day|Hours)|to\w*String)$/;

const heldDate = (supply: HeldSupply) => supply.dateMs();

interface TemporalInstant {
  toZonedDateTimeISO(zone: unknown): Record<string, () => unknown>;
}

interface TemporalApi {
  readonly Now?: { timeZoneId(): string };
  readonly Instant: { fromEpochMilliseconds(ms: number): TemporalInstant };
}

/** Makes every standard clock of a realm read `clocks`. Call before the game is imported. */
export function patchClocks(clocks: Clocks, realm: Realm): void {
  if (realm.Date) patchDate(clocks, realm, realm.Date);
  if (realm.Intl) patchFormatters(clocks, realm.Intl.DateTimeFormat.prototype);
  patchTemporal(clocks, Reflect.get(realm, 'Temporal'));
  if (realm.performance) patchPerformance(clocks, realm.performance);
  if (realm.Event) patchEvents(clocks, realm, realm.Event.prototype);
}

function patchDate(clocks: Clocks, realm: Realm, Real: DateConstructor): void {
  const now = () => clocks.dateMs();
  Real.now = now;
  const { getTime } = Real.prototype;
  for (const name of Object.getOwnPropertyNames(Real.prototype).filter((key) => CALENDAR_METHOD.test(key))) {
    wrapMethod(Real.prototype, name, (real, date, args) => {
      clocks.noteCalendar(getTime.call(date));
      return Reflect.apply(real, date, args);
    });
  }
  wrapClass<DateConstructor>(realm, 'Date', {
    apply: () => new Real(now()).toString(),
    construct: (_, args, target) => Reflect.construct(Real, args.length > 0 ? args : [now()], target),
  });
}

/** Given no date, these two read the engine's own clock, past `Date.now`. */
function patchFormatters(clocks: Clocks, prototype: Intl.DateTimeFormat): void {
  const dateOf = (date: unknown = clocks.reading('Intl.DateTimeFormat', clocks.dateMs(), heldDate)) => {
    if (typeof date === 'number' || date instanceof Date) clocks.noteCalendar(Number(date));
    return date;
  };
  const bindFormat = Object.getOwnPropertyDescriptor(prototype, 'format')?.get;
  Object.defineProperty(prototype, 'format', {
    get() {
      const format = bindFormat?.call(this);
      return (date: unknown) => format(dateOf(date));
    },
  });
  wrapMethod(prototype, 'formatToParts', (real, self, [date]) => real.call(self, dateOf(date)));
}

function patchTemporal(clocks: Clocks, temporal: TemporalApi | undefined): void {
  if (!temporal?.Now) return;
  const { Now, Instant } = temporal;
  const instant = (name: string) =>
    Instant.fromEpochMilliseconds(clocks.reading(`Temporal.Now.${name}`, clocks.dateMs(), heldDate));
  // An instant's text is a date too, so all of these count as reading the calendar.
  const replace = (name: string, convert: (now: TemporalInstant, zone: unknown) => unknown) =>
    wrapMethod(Now, name, (_real, _self, [zone]) => {
      clocks.log.note('calendar');
      return convert(instant(name), zone);
    });
  const zoned = (now: TemporalInstant, zone: unknown) => now.toZonedDateTimeISO(zone ?? Now.timeZoneId());
  replace('instant', (now) => now);
  replace('zonedDateTimeISO', zoned);
  for (const part of ['DateTime', 'Date', 'Time'])
    replace(`plain${part}ISO`, (now, zone) => zoned(now, zone)[`toPlain${part}`]?.());
}

function patchPerformance(clocks: Clocks, performance: Performance): void {
  const now = () => clocks.monotonicMs();
  performance.now = now;
  const { timeOrigin } = performance;
  Object.defineProperty(performance, 'timeOrigin', {
    configurable: true,
    get: () => clocks.reading('performance.timeOrigin', clocks.originMs(timeOrigin), () => HELD_START_MS),
  });
}

function patchEvents(clocks: Clocks, realm: Realm, prototype: Event): void {
  const stamps = new WeakMap<object, number>();
  const stampOf = (event: object) => {
    if (!stamps.has(event))
      stamps.set(
        event,
        clocks.reading('Event.timeStamp', clocks.monotonicMs(), (supply) => supply.elapsedMs()),
      );
    return stamps.get(event);
  };
  // An event that the engine made is stamped when it is first asked.
  Object.defineProperty(prototype, 'timeStamp', {
    get() {
      return stampOf(this);
    },
  });
  for (const name of ['Event', 'CustomEvent']) watchInstances(realm, name, stampOf);
}
