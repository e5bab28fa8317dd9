import { type Case, type Json, sameJson } from '../contract/case.ts';
import { VIEWPORT } from '../contract/validate-page.ts';
import { formatPath } from '../state/path.ts';

/** The keys that lead to one setting. None for settings that are not an object. */
export type Setting = readonly string[];

type Settings = { readonly [key: string]: Json };

const isSettings = (value: Json | undefined): value is Settings =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** A page's case names no `local` if it is played in the default window. */
export const ownLocal = ({ local = { ...VIEWPORT, pixelRatio: 1 } }: Case): Json => local;

function settingIn(local: Json | undefined, setting: Setting): Json | undefined {
  return setting.reduce(
    (value, key) => (isSettings(value) && Object.hasOwn(value, key) ? value[key] : undefined),
    local,
  );
}

/** A list is one setting, as its items seldom mean anything by themselves. */
export function differingSettings(a: Json | undefined, b: Json | undefined): Setting[] {
  if (!isSettings(a) || !isSettings(b)) return sameJson(a, b) ? [] : [[]];
  return Object.keys({ ...a, ...b }).flatMap((key) =>
    differingSettings(settingIn(a, [key]), settingIn(b, [key])).map((below) => [key, ...below]),
  );
}

function withSetting(
  local: Json | undefined,
  [key, ...below]: Setting,
  value: Json | undefined,
): Json | undefined {
  if (key === undefined) return value;
  const changed = {
    ...(isSettings(local) && local),
    [key]: withSetting(settingIn(local, [key]), below, value),
  };
  return Object.fromEntries(Object.entries(changed).filter(([, field]) => field !== undefined)) as Json;
}

/** `local`, but with these settings as `other` has them. */
export function withSettingsOf(other: Json, settings: readonly Setting[], local: Json): Json {
  return settings.reduce(
    (mixed, setting) => withSetting(mixed, setting, settingIn(other, setting)) as Json,
    local,
  );
}

export const nameSetting = (setting: Setting) => formatPath(setting) || 'local';

export const showSetting = (local: Json, setting: Setting) =>
  JSON.stringify(settingIn(local, setting)) ?? '(absent)';
