import { STRAIGHT } from '../../protocol/script.ts';
import type { Check, Plan } from './check.ts';

/** Each language breaks another assumption. The zones lie on both sides of the date line, some off the hour. */
const LOCALES = [
  // The capital of "i" is not "I".
  { language: 'tr-TR', timeZone: 'America/St_Johns' },
  // "aa" and "ä" sort after "z", and capitals first.
  { language: 'da-DK', timeZone: 'Pacific/Chatham' },
  // "ch" sorts after "h".
  { language: 'cs-CZ', timeZone: 'Pacific/Pago_Pago' },
  // "z" sorts between "s" and "t".
  { language: 'et-EE', timeZone: 'Pacific/Kiritimati' },
  // Other digits.
  { language: 'ar-EG', timeZone: 'Europe/Berlin' },
  // Those that games are most often translated into, since a translation is code that only its players run.
  { language: 'fr-FR', timeZone: 'Europe/Paris' },
  { language: 'de-DE', timeZone: 'Australia/Adelaide' },
  { language: 'es-ES', timeZone: 'America/Los_Angeles' },
  { language: 'pt-BR', timeZone: 'America/Sao_Paulo' },
  { language: 'ru-RU', timeZone: 'Europe/Moscow' },
  { language: 'pl-PL', timeZone: 'Australia/Lord_Howe' },
  { language: 'ja-JP', timeZone: 'Asia/Tokyo' },
  { language: 'ko-KR', timeZone: 'Asia/Seoul' },
  { language: 'zh-CN', timeZone: 'Asia/Shanghai' },
];

/** Where the language cannot be set, as on Windows, the time zone still can. */
const PLANS = LOCALES.map(
  ({ language, timeZone }): Plan => ({
    mode: STRAIGHT,
    place: { kind: 'locale', language, timeZone },
    fallback: { kind: 'locale', timeZone },
  }),
);

/** Every case is played in one locale, for reads that we cannot see, and in all of them once the game reads the locale. */
export const locale: Check = {
  stream: 5,
  explainedBy: 'sources',
  comparesTypes: true,
  controls: ['repeat', 'process'],
  plan: () => PLANS.slice(0, 1),
  followUp: ({ reads }) => (reads.locale === undefined ? [] : PLANS.slice(1)),
};
