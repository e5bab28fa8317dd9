import type { SourceKind } from '../../../protocol/source-kinds.ts';
import { type Realm, wrapGetter } from '../../patching.ts';
import { CLOCKS } from '../../sources/clock-sources.ts';
import type { RowPlace } from '../../sources/install-rows.ts';
import { LOCALE } from '../../sources/locale.ts';
import { RANDOMNESS } from '../../sources/randomness.ts';
import type { Source } from '../../sources/source.ts';
import type { GameWindow } from '../page-window.ts';

export interface TapedRow extends RowPlace, Pick<Source, 'pack' | 'unpack'> {
  readonly kind: SourceKind | 'input';
}

/** `owner` is a global, or a class for all of its objects. A name that ends in brackets is a method. */
function rows(kind: TapedRow['kind'], owner: string, names: string, more?: Partial<TapedRow>): TapedRow[] {
  const find = (realm: Realm) => {
    const found = Reflect.get(realm, owner);
    return typeof found === 'function' ? found.prototype : found;
  };
  return names.split(' ').map((key) => ({
    ...{ kind, name: `${owner}.${key.replace('()', '')}`, owner: find, ...more },
    ...(!key.endsWith('()') && { access: 'getter' }),
  }));
}

const pick = (object: object, keys: string) =>
  Object.fromEntries(keys.split(' ').map((key) => [key, Reflect.get(object, key)]));

export const packRect = ({ x, y, width, height }: DOMRectReadOnly) => [x, y, width, height];

const RECT: Partial<TapedRow> = { pack: packRect, unpack: (packed) => new DOMRect(...(packed as number[])) };

const METRICS = `width actualBoundingBoxLeft actualBoundingBoxRight actualBoundingBoxAscent actualBoundingBoxDescent fontBoundingBoxAscent fontBoundingBoxDescent`;

const packPad = (pad: Gamepad | null) =>
  pad && {
    ...pick(pad, 'id index connected mapping timestamp axes'),
    buttons: pad.buttons.map((button) => pick(button, 'pressed touched value')),
  };

/** Limits such as the number of textures. Other parameters are objects, or the game's own doing. */
const isLimit = ([name]: readonly unknown[]) => [0x0d33, 0x8872, 0x8b4d, 0x8d57].includes(name as number);

/** What a checked page finds the same on every machine, and a player's page does not. */
const PLAYERS_MACHINE: readonly TapedRow[] = [
  ...rows(
    'input',
    'window',
    'innerWidth innerHeight outerWidth outerHeight devicePixelRatio scrollX scrollY pageXOffset pageYOffset',
  ),
  ...rows('input', 'screen', 'width height availWidth availHeight'),
  ...rows('input', 'document', 'hidden visibilityState readyState hasFocus()'),
  ...rows('input', 'navigator', 'userAgent appVersion platform vendor maxTouchPoints'),
  ...rows('input', 'navigator', 'getGamepads()', {
    pack: (pads: (Gamepad | null)[]) => Array.from(pads, packPad),
  }),
  ...rows('input', 'MediaQueryList', 'matches'),
  ...rows(
    'input',
    'MouseEvent',
    'offsetX offsetY pageX pageY layerX layerY screenX screenY movementX movementY',
  ),
  ...rows('input', 'WebSocket', 'readyState'),
  ...rows('input', 'HTMLMediaElement', 'canPlayType()'),
  ...['WebGL', 'WebGL2'].flatMap((name) =>
    rows('input', `${name}RenderingContext`, 'getParameter()', { takes: isLimit }),
  ),
  // Where the canvas is says what a position of the pointer means. It comes before the row for all other elements.
  ...rows('input', 'HTMLCanvasElement', 'getBoundingClientRect()', RECT),
  ...rows('machine', 'Element', 'getBoundingClientRect()', RECT),
  ...rows('machine', 'Element', 'clientWidth clientHeight scrollWidth scrollHeight scrollLeft scrollTop'),
  ...rows('machine', 'HTMLElement', 'offsetWidth offsetHeight offsetLeft offsetTop'),
  ...rows('machine', 'CanvasRenderingContext2D', 'measureText()', {
    pack: (own: object) => pick(own, METRICS),
  }),
  ...rows('machine', 'navigator', 'hardwareConcurrency onLine'),
  ...rows('machine', 'Storage', 'getItem() key() length'),
  ...rows('machine', 'HTMLMediaElement', 'paused ended duration readyState'),
  ...rows('machine', 'AudioContext', 'state'),
  ...rows('locale', 'navigator', 'language languages'),
  ...rows('wall-clock', 'Event', 'timeStamp'),
  ...rows('wall-clock', 'AudioContext', 'currentTime'),
  ...rows('wall-clock', 'HTMLMediaElement', 'currentTime'),
];

/** `Math.random` is seeded instead, since its numbers would fill a file. */
export const TAPED_SOURCES: readonly TapedRow[] = [
  ...[...RANDOMNESS, ...CLOCKS, ...LOCALE].filter(({ name }) => name !== 'Math.random'),
  ...PLAYERS_MACHINE,
];

/** Makes `localStorage.best` a call of `getItem`. */
export function readStorageByCalls(window: GameWindow): void {
  for (const name of ['localStorage', 'sessionStorage']) {
    let watched: Storage | undefined;
    wrapGetter(window, name, (real) => {
      watched ??= new Proxy(real.call(window) as Storage, {
        get(storage, key) {
          if (typeof key === 'string' && !(key in window.Storage.prototype))
            return storage.getItem(key) ?? undefined;
          const member = Reflect.get(storage, key);
          return typeof member === 'function' ? member.bind(storage) : member;
        },
        set: (storage, key, value) => Reflect.set(storage, key, value),
      });
      return watched;
    });
  }
}
