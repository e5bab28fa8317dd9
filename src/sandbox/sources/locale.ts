import type { Realm } from '../patching.ts';
import { NEW_DATE, withTime } from './clock-sources.ts';
import { type Call, callReal, row, type Source, type SourceRow } from './source.ts';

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
const Collator = globalThis.Intl?.Collator;
let language: string | undefined;

interface Formatter {
  resolvedOptions(): { locale: string; timeZone?: string };
}

export const localeSource = <Result>(name: string, hold: Source<Result>['hold']): Source<Result> => ({
  kind: 'locale',
  name,
  reads: 'locale',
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

/** A method whose arguments from `at` on are a locale and options. */
function localized(owner: SourceRow['owner'], name: string, at = 0): SourceRow {
  return {
    ...localeSource(name, (_supply, _own, { real, self, args }) =>
      real.apply(self, [...args.slice(0, at), ...heldSettings(args.slice(at))]),
    ),
    owner,
    subject: (self: unknown) => (Array.isArray(self) ? self : [self]),
  };
}

const strings = (realm: Realm) => realm.String?.prototype;
const dates = (realm: Realm) => realm.Date?.prototype;

/** V8 ignores the default locale in these two. The standard and other engines do not, so a game must not. */
const changeOfCase = (name: string): SourceRow => ({
  ...localized(strings, name),
  vary(_, call) {
    language ??= Collator && new Collator().resolvedOptions().locale;
    return call.real.call(call.self, call.args[0] ?? language);
  },
});

/** What a method gives for a date with this time. */
const inUtc = (method: string, time: unknown, args: readonly unknown[] = []): unknown =>
  Reflect.apply(Reflect.get(RealDate.prototype, method), new RealDate(time as number), args);

const timeOf = (date: unknown) => (date as Date).getTime();

/** A method of dates. Those that tell the day or the hour may be reading the calendar. */
function ofDate(source: Source): SourceRow {
  const tellsCalendar = /^(get(FullYear|Year|Month|Date|Day|Hours)|to\w*String)$/.test(source.name);
  const vary: Source['vary'] = ({ clocks }, call) => {
    clocks.noteCalendar(timeOf(call.self));
    return callReal(call);
  };
  return { ...source, owner: dates, subject: (date) => [timeOf(date)], ...(tellsCalendar && { vary }) };
}

const dateReader = (name: string, held: (time: number) => unknown) =>
  ofDate(localeSource(name, (_supply, _own, { self }) => held(timeOf(self))));

function dateSetter(part: string): SourceRow {
  let before = 0;
  const settle = (time: unknown, { self }: Call) => timeOf(withTime(time, self as Date));
  return {
    ...ofDate(
      localeSource(`set${part}`, (_supply, _own, call) =>
        settle(inUtc(`setUTC${part}`, before, call.args), call),
      ),
    ),
    subject: (date) => {
      before = timeOf(date);
      return [before];
    },
    unpack: (time, _own, call) => settle(time, call),
  };
}

/** A formatter takes its language and time zone when it is made, so that is the call to hold. */
const formatter = (name: string) =>
  row<Formatter>({
    ...localeSource(
      `Intl.${name}`,
      (_supply, _own, { real, args }) => real(...heldSettings(args)) as Formatter,
    ),
    owner: (realm) => realm.Intl,
    access: 'class',
    pack: (own) => [own.resolvedOptions().locale, own.resolvedOptions().timeZone ?? ''].join(' ').trim(),
    unpack(packed, _own, { real, args }) {
      const [locale, timeZone] = String(packed).split(' ');
      return real(locale, { ...(args[1] as object), timeZone }) as Formatter;
    },
  });

/** Whatever follows the language or the time zone. */
export const LOCALE: readonly SourceRow[] = [
  localized(strings, 'localeCompare', 1),
  ...['toLocaleUpperCase', 'toLocaleLowerCase'].map(changeOfCase),
  ...(['Number', 'BigInt', 'Array'] as const).map((type) =>
    localized((realm) => realm[type]?.prototype, 'toLocaleString'),
  ),
  ...[...PARTS, 'Day'].map((part) => dateReader(`get${part}`, (time) => inUtc(`getUTC${part}`, time))),
  dateReader('getYear', (time) => (inUtc('getUTCFullYear', time) as number) - 1900),
  dateReader('getTimezoneOffset', () => 0),
  ...['', 'Date', 'Time'].flatMap((part) => [
    dateReader(`to${part}String`, (time) => inUtc('toUTCString', time)),
    ofDate(localized(dates, `toLocale${part}String`)),
  ]),
  ...PARTS.map(dateSetter),
  {
    ...localeSource('Date.parse', (_supply, _own, { args }) => parseAsUtc(args[0])),
    owner: (realm) => realm.Date,
  },
  row<Date>({
    ...localeSource('new Date', (_supply, date, { args }) =>
      withTime(args.length > 1 ? Reflect.apply(RealDate.UTC, undefined, args) : parseAsUtc(args[0]), date),
    ),
    ...NEW_DATE,
    takes: (args) => args.length > 1 || typeof args[0] === 'string',
  }),
  {
    ...localeSource('Temporal.Now.timeZoneId', () => HELD_LOCALE.timeZone),
    owner: (realm) => Reflect.get(realm, 'Temporal')?.Now,
  },
  ...FORMATTERS.map(formatter),
];
