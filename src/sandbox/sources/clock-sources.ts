import { HELD_START_MS } from '../../protocol/holding.ts';
import { type Realm, watchInstances, wrapGetter, wrapMethod } from '../patching.ts';
import type { Reader } from './reader.ts';
import { row, type Source, type SourceRow } from './source.ts';

// Taken now, before it is patched.
const RealDate = Date;

/** The methods of a date that tell which day or hour it is, and do not follow the locale. */
const UTC_CALENDAR = /^(getUTC(FullYear|Month|Date|Day|Hours)|to(ISO|UTC|GMT)String)$/;

/** Reads as `Date.now` does. */
const dateClock = (name: string): Source<number> => ({
  kind: 'wall-clock',
  name,
  hold: (supply) => supply.dateMs(),
});

/** Reads as `performance.now` does. */
export const monotonicClock = (name: string): Source<number> => ({
  kind: 'wall-clock',
  name,
  hold: (supply) => supply.elapsedMs(),
});

export function withTime(time: unknown, date: Date): Date {
  date.setTime(time as number);
  return date;
}

/** What the rows of `new Date` have in common. */
export const NEW_DATE = {
  name: 'new Date',
  owner: (realm: Realm) => realm,
  access: 'class',
  pack: (date: Date) => date.getTime(),
  unpack: withTime,
} as const;

export const CLOCKS: readonly SourceRow[] = [
  row({ ...dateClock('Date.now'), owner: (realm) => realm.Date }),
  row({ ...monotonicClock('performance.now'), owner: (realm) => realm.performance }),
  row<number>({
    kind: 'wall-clock',
    name: 'performance.timeOrigin',
    owner: (realm) => realm.performance,
    access: 'getter',
    vary: ({ clocks }) => clocks.originMs(),
    hold: () => HELD_START_MS,
  }),
  row<string>({
    kind: 'wall-clock',
    name: 'Date',
    owner: (realm) => realm,
    access: 'class',
    takes: (_, isNew) => !isNew,
    hold: (supply) => String(new RealDate(supply.dateMs())),
  }),
  row<Date>({
    ...NEW_DATE,
    kind: 'wall-clock',
    takes: (args) => args.length === 0,
    hold: (supply, date) => withTime(supply.dateMs(), date),
  }),
];

interface TemporalInstant {
  toZonedDateTimeISO(zone: unknown): Record<string, () => unknown>;
}

interface TemporalApi {
  readonly Now?: { timeZoneId(): string };
  readonly Instant: { fromEpochMilliseconds(ms: number): TemporalInstant };
}

/** Given no date, these two read the engine's own clock, past `Date.now`. */
function patchFormatters(reader: Reader, prototype: object | undefined): void {
  const dateOf = (date: unknown = reader.read(dateClock('Intl.DateTimeFormat'))) => {
    if (typeof date === 'number' || date instanceof Date) reader.variation.clocks.noteCalendar(Number(date));
    return date;
  };
  wrapGetter(prototype, 'format', (real, self) => {
    const format = real.call(self) as (date: unknown) => string;
    return (date: unknown) => format(dateOf(date));
  });
  wrapMethod(prototype, 'formatToParts', (real, self, [date]) => real.call(self, dateOf(date)));
}

function patchTemporal(reader: Reader, temporal: TemporalApi | undefined): void {
  if (!temporal?.Now) return;
  const { Now, Instant } = temporal;
  const replace = (name: string, convert: (now: TemporalInstant, zone: unknown) => unknown) => {
    // An instant's text is a date too, so all of these count as reading the calendar.
    const source = { ...dateClock(`Temporal.Now.${name}`), reads: 'calendar' } as const;
    wrapMethod(Now, name, (_real, _self, [zone]) =>
      convert(Instant.fromEpochMilliseconds(reader.read(source)), zone),
    );
  };
  const zoned = (now: TemporalInstant, zone: unknown) => now.toZonedDateTimeISO(zone ?? Now.timeZoneId());
  replace('instant', (now) => now);
  replace('zonedDateTimeISO', zoned);
  for (const part of ['DateTime', 'Date', 'Time'])
    replace(`plain${part}ISO`, (now, zone) => zoned(now, zone)[`toPlain${part}`]?.());
}

function patchEvents(reader: Reader, realm: Realm): void {
  const stamps = new WeakMap<object, number>();
  const stampOf = (event: object) => {
    if (!stamps.has(event)) stamps.set(event, reader.read(monotonicClock('Event.timeStamp')));
    return stamps.get(event);
  };
  // An event that the engine made is stamped when it is first asked. So is every event of a page, where we make most.
  wrapGetter(realm.Event?.prototype, 'timeStamp', (_, event) => stampOf(event as object));
  if ('document' in realm) return;
  for (const name of ['Event', 'CustomEvent']) watchInstances(realm, name, stampOf);
}

/** A mark or a measure that is given no time takes it from the engine's own clock. */
function patchUserTiming(reader: Reader, performance: object | undefined): void {
  wrapMethod(performance, 'mark', (real, self, [name, options]) => {
    const { startTime = reader.read(monotonicClock('performance.mark')), ...rest } = Object(options);
    return real.call(self, name, { ...rest, startTime });
  });
  wrapMethod(performance, 'measure', (real, self, args) => {
    const [name, from, endMark] = args;
    const options = typeof from === 'object' ? Object(from) : { start: from };
    const hasEnd = (endMark ?? options.end ?? options.duration) !== undefined;
    if (hasEnd) return real.apply(self, args);
    return real.call(self, name, { ...options, end: reader.read(monotonicClock('performance.measure')) });
  });
}

/** For what reads a clock on the way to something else. Call before `CLOCKS` is installed. */
export function patchClockUsers(reader: Reader, realm: Realm): void {
  const dates = realm.Date?.prototype;
  for (const name of Object.getOwnPropertyNames(dates ?? {}).filter((key) => UTC_CALENDAR.test(key))) {
    wrapMethod(dates, name, (real, date, args) => {
      reader.variation.clocks.noteCalendar((date as Date).getTime());
      return real.apply(date, args);
    });
  }
  patchFormatters(reader, realm.Intl?.DateTimeFormat.prototype);
  patchTemporal(reader, Reflect.get(realm, 'Temporal'));
  patchEvents(reader, realm);
  patchUserTiming(reader, realm.performance);
}
