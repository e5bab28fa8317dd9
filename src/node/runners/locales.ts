import type { Place } from '../../protocol/places.ts';
import { Unavailable } from '../../verify/context.ts';
import type { Channel } from './remote-runner.ts';

/** Node's ICU reads these by itself, so the locale need not be installed on the system. */
export function localeEnv({ language, timeZone }: Place<'locale'>): NodeJS.ProcessEnv {
  const posix = language && `${language.replace('-', '_')}.UTF-8`;
  return { ...(posix && { LC_ALL: posix, LANG: posix }), ...(timeZone && { TZ: timeZone }) };
}

/** A locale that did not take effect (Windows, a Node with small ICU) would make every comparison pass. */
export async function confirmLocale(place: Place<'locale'>, connection: Channel): Promise<void> {
  const { locale, timeZone } = await connection.ask<Intl.ResolvedDateTimeFormatOptions>({ type: 'locale' });
  const confirm = (what: string, wanted: string | undefined, found: string) => {
    if (wanted && found !== wanted)
      throw new Unavailable(
        `the ${what} ${wanted} did not take effect in the game's process, which has ${found}`,
      );
  };
  confirm('language', place.language, locale);
  confirm('time zone', place.timeZone, timeZone);
}
