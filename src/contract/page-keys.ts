/** A key as a page's listeners see it, on a US keyboard. */
export interface Key {
  readonly code: string;
  readonly key: string;
  readonly keyCode: number;
}

const SAME_NAME = {
  ...{ Backspace: 8, Tab: 9, Enter: 13, Escape: 27, PageUp: 33, PageDown: 34, End: 35, Home: 36 },
  ...{ ArrowLeft: 37, ArrowUp: 38, ArrowRight: 39, ArrowDown: 40, Insert: 45, Delete: 46 },
};

const CHARACTERS: [code: string, key: string, keyCode: number][] = [
  ['Space', ' ', 32],
  ['Semicolon', ';', 186],
  ['Equal', '=', 187],
  ['Comma', ',', 188],
  ['Minus', '-', 189],
  ['Period', '.', 190],
  ['Slash', '/', 191],
  ['Backquote', '`', 192],
  ['BracketLeft', '[', 219],
  ['Backslash', '\\', 220],
  ['BracketRight', ']', 221],
  ['Quote', "'", 222],
];

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

/** By `code`. */
export const KEYS: ReadonlyMap<string, Key> = new Map(
  [
    ...CHARACTERS.map(([code, key, keyCode]) => ({ code, key, keyCode })),
    ...Object.entries(SAME_NAME).map(([code, keyCode]) => ({ code, key: code, keyCode })),
    ...['Shift', 'Control', 'Alt'].flatMap((key, at) =>
      ['Left', 'Right'].map((side) => ({ code: key + side, key, keyCode: 16 + at })),
    ),
    ...upTo(26).map((at) => ({
      code: `Key${String.fromCharCode(65 + at)}`,
      key: String.fromCharCode(97 + at),
      keyCode: 65 + at,
    })),
    ...upTo(10).map((at) => ({ code: `Digit${at}`, key: `${at}`, keyCode: 48 + at })),
    ...upTo(10).map((at) => ({ code: `Numpad${at}`, key: `${at}`, keyCode: 96 + at })),
    ...upTo(12).map((at) => ({ code: `F${at + 1}`, key: `F${at + 1}`, keyCode: 112 + at })),
  ].map((key) => [key.code, key]),
);

/** The key that types a character. One that a US keyboard needs Shift for, or does not have, has no `code`. */
export function keyOfCharacter(character: string): Key {
  const plain = [...KEYS.values()].find(({ key }) => key === character.toLowerCase());
  return { code: '', keyCode: 0, ...plain, key: character };
}

export const USUAL_KEYS = [
  ...['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'],
  ...['KeyW', 'KeyA', 'KeyS', 'KeyD', 'Space', 'Enter'],
];
