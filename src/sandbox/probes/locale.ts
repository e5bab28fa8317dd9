import { type Interceptor, type Realm, type Source, wrapClass, wrapMethod } from '../globals/interceptor.ts';
import { newDate } from './ambient.ts';

/** A held call gives what it would with these settings. */
export const HELD_LOCALE = { language: 'en-US', timeZone: 'UTC' };

const PARTS = ['FullYear', 'Month', 'Date', 'Hours', 'Minutes', 'Seconds'];
const FORMATTERS = [
  ...['Collator', 'NumberFormat', 'DateTimeFormat', 'PluralRules'],
  ...['RelativeTimeFormat', 'ListFormat', 'Segmenter', 'DisplayNames', 'DurationFormat'],
];
/** A date's text that names its zone, or that has no time and so is read as UTC. */
const ZONED_TEXT =
  /(Z|GMT|UTC|[ECMP][SD]T|:\d\d(\.\d+)?\s*(GMT|UTC)?[+-]\d\d:?\d\d)\s*(\(.*\))?$|^\d{4}(-\d\d){0,2}$/;

// Taken now, before they are patched.
const RealDate = Date;
const { parse } = Date;

interface Formatter {
  resolvedOptions(): { locale: string; timeZone?: string };
}

export const localeSource = <Result>(name: string, hold: Source<Result>['hold']): Source<Result> => ({
  kind: 'locale',
  name,
  hold,
});

const heldSettings = ([locales, options]: readonly unknown[]) => [
  locales ?? HELD_LOCALE.language,
  { timeZone: HELD_LOCALE.timeZone, ...(options as object) },
];

function parseAsUtc(given: unknown): number {
  const text = String(given).trim();
  return parse(ZONED_TEXT.test(text) ? text : text + (/\dT\d/.test(text) ? 'Z' : ' UTC'));
}

/** Watches a method whose arguments from `at` on are a locale and options. */
function watchLocalized(
  probe: Interceptor,
  owner: object | undefined,
  name: string,
  subject: (self: never) => unknown[],
  at = 0,
): void {
  wrapMethod(owner, name, (real, self, args) => {
    const held = () => real.apply(self, [...args.slice(0, at), ...heldSettings(args.slice(at))]);
    return probe.intercept(
      localeSource(name, held),
      [...subject(self as never), ...args],
      real.apply(self, args),
    );
  });
}

function watchDates(probe: Interceptor, realm: Realm): void {
  const prototype = realm.Date?.prototype;
  const timeOf = (date: Date) => [date.getTime()];
  const inUtc = (method: string, [time, ...args]: readonly unknown[]) =>
    Reflect.apply(Reflect.get(RealDate.prototype, method), new RealDate(time as number), args);
  const watchReader = (name: string, held: (args: readonly unknown[]) => unknown) =>
    probe.watch(
      prototype,
      name,
      localeSource(name, (_supply, _own, args) => held(args)),
      timeOf,
    );
  for (const part of [...PARTS, 'Day']) watchReader(`get${part}`, (args) => inUtc(`getUTC${part}`, args));
  watchReader('getYear', (args) => (inUtc('getUTCFullYear', args) as number) - 1900);
  watchReader('getTimezoneOffset', () => 0);
  for (const part of ['', 'Date', 'Time']) {
    watchReader(`to${part}String`, (args) => inUtc('toUTCString', args));
    watchLocalized(probe, prototype, `toLocale${part}String`, timeOf);
  }
  for (const part of PARTS) {
    const source = localeSource(`set${part}`, (_supply, _own, args) => inUtc(`setUTC${part}`, args));
    wrapMethod(prototype, source.name, (real, self, args) => {
      const date = self as Date;
      return date.setTime(
        probe.intercept(source, [date.getTime(), ...args], real.apply(date, args)) as number,
      );
    });
  }
  probe.watch(
    realm.Date,
    'parse',
    localeSource('Date.parse', (_supply, _own, [text]) => parseAsUtc(text)),
  );
  const local = newDate('locale', (_, args) =>
    args.length > 1 ? Reflect.apply(RealDate.UTC, undefined, args) : parseAsUtc(args[0]),
  );
  wrapClass<DateConstructor>(realm, 'Date', {
    construct(Real, args, target) {
      const date = Reflect.construct(Real, args, target);
      return args.length > 1 || typeof args[0] === 'string' ? probe.intercept(local, args, date) : date;
    },
  });
}

/** A formatter takes its language and time zone when it is made, so that is the call to hold. */
function watchFormatter(probe: Interceptor, realm: Realm, name: string): void {
  type Maker = new (...args: unknown[]) => Formatter;
  const seen = (Real: Maker, args: unknown[], made: Formatter) =>
    probe.intercept<Formatter>(
      {
        ...localeSource(`Intl.${name}`, () => new Real(...heldSettings(args))),
        pack: (own) => [own.resolvedOptions().locale, own.resolvedOptions().timeZone ?? ''].join(' ').trim(),
        unpack(packed) {
          const [locale, timeZone] = String(packed).split(' ');
          return new Real(locale, { ...(args[1] as object), timeZone });
        },
      },
      args,
      made,
    );
  wrapClass<Maker>(realm.Intl, name, {
    construct: (Real, args, target) => seen(Real, args, Reflect.construct(Real, args, target)),
    apply: (Real, self, args) => seen(Real, args, Reflect.apply(Real, self, args)),
  });
}

/** Watches whatever follows the language or the time zone. */
export function watchLocale(probe: Interceptor, realm: Realm): void {
  const itself = (value: unknown) => [value];
  watchLocalized(probe, realm.String?.prototype, 'localeCompare', itself, 1);
  for (const name of ['toLocaleUpperCase', 'toLocaleLowerCase'])
    watchLocalized(probe, realm.String?.prototype, name, itself);
  for (const kind of [realm.Number, realm.BigInt])
    watchLocalized(probe, kind?.prototype, 'toLocaleString', itself);
  watchLocalized(probe, realm.Array?.prototype, 'toLocaleString', (items: unknown[]) => items);
  const zone = localeSource('Temporal.Now.timeZoneId', () => HELD_LOCALE.timeZone);
  probe.watch(Reflect.get(realm, 'Temporal')?.Now, 'timeZoneId', zone);
  watchDates(probe, realm);
  for (const name of FORMATTERS) watchFormatter(probe, realm, name);
}
