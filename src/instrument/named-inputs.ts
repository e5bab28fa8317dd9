import type { AnyNode } from 'acorn';
import { walk } from 'zimmerframe';
import { KEYS } from '../contract/page-keys.ts';
import type { ParsedScript } from './script.ts';

/** What a script's text says of the input that its game takes. */
export interface NamedInputs {
  /** The `code` of each key that it compares with. */
  readonly keys: string[];
  /** Those of its lists of words. */
  readonly words: string[];
  /** It asks whether a key is any letter. */
  takesLetters: boolean;
}

const ABOUT_KEYS = /key|which|\bcode\b|pressed|held|button|control|input|down\b/i;
const WORD = /^[a-z]{2,16}$/i;
const LEAST_WORDS = 8;
/** Of the names that engines and old browsers have for keys, those that are not the standard's in another case. */
const OTHER_NAMES = {
  ...{ left: 'ArrowLeft', right: 'ArrowRight', up: 'ArrowUp', down: 'ArrowDown' },
  ...{ spacebar: 'Space', esc: 'Escape', return: 'Enter', ctrl: 'ControlLeft' },
};

const BY_NAME = new Map<unknown, string>([
  // Of two keys with one name, the main one comes last.
  ...[...KEYS.values()]
    .reverse()
    .flatMap(({ code, key, keyCode }) =>
      [code.toLowerCase(), key.toLowerCase(), keyCode].map((name) => [name, code] as const),
    ),
  ...Object.entries(OTHER_NAMES),
]);

function keysNamed(value: unknown): string[] {
  if (typeof value !== 'string') return [BY_NAME.get(value) ?? []].flat();
  // Such as `keydown-SPACE`, `W,A,S,D` and `left_arrow`.
  const names =
    value.length > 1
      ? value
          .toLowerCase()
          .replace(/^key(down|up)?[-_]|_arrow$/, '')
          .split(',')
      : [value.toLowerCase()];
  return names.flatMap((name) => BY_NAME.get(name) ?? []);
}

/** The words of a text that has nothing else, such as a word list in a file or in one string. */
export function wordsIn(text: string): string[] {
  const words = text.split(/[\s,|"'[\]]+/).filter(Boolean);
  const lengths = new Set(words.map(({ length }) => length));
  const isList = text.includes('\n') || text.includes(',') || lengths.size === 1;
  return isList && words.length >= 4 * LEAST_WORDS && words.every((word) => WORD.test(word)) ? words : [];
}

/** The part of a node that says what its other parts are about. */
function subjectOf(node: AnyNode): AnyNode | undefined {
  if (node.type === 'BinaryExpression') return /^[!=]==?$/.test(node.operator) ? node : undefined;
  if (node.type === 'SwitchStatement') return node.discriminant;
  if (node.type === 'VariableDeclarator') return node.id;
  if (node.type === 'AssignmentExpression') return node.left;
  if (node.type === 'MemberExpression') return node.object;
  if (node.type === 'Property') return node.key;
  return node.type === 'CallExpression' ? node : undefined;
}

export function findNamedInputs({ program, code, findOrigin }: ParsedScript): NamedInputs {
  const found: NamedInputs = { keys: [], words: [], takesLetters: false };
  const isAboutKeys = (node: AnyNode | undefined) =>
    node !== undefined && ABOUT_KEYS.test(code.slice(node.start, Math.min(node.end, node.start + 80)));
  const note = (node: AnyNode, value: unknown) =>
    findOrigin(node.start) && found.keys.push(...keysNamed(value));

  walk<AnyNode, { isAboutKeys: boolean }>(
    program,
    { isAboutKeys: false },
    {
      _(node, { state, next }) {
        const isInside = state.isAboutKeys && !/Function|Statement|Declaration/.test(node.type);
        next({ isAboutKeys: isInside || isAboutKeys(subjectOf(node)) });
      },
      MemberExpression({ property, computed }, { state, next }) {
        if (state.isAboutKeys && !computed && property.type === 'Identifier') note(property, property.name);
        next();
      },
      Property({ key }, { state, next }) {
        if (key.type === 'Identifier' && (state.isAboutKeys || KEYS.has(key.name))) note(key, key.name);
        next();
      },
      ArrayExpression({ elements, start }, { next }) {
        const words = elements.map((item) => (item?.type === 'Literal' ? item.value : 0));
        if (words.length < LEAST_WORDS || !words.every((word) => typeof word === 'string' && WORD.test(word)))
          next();
        else if (findOrigin(start)) for (const word of words) found.words.push(word as string);
      },
      Literal(node, { state }) {
        const { value, regex } = node;
        if (state.isAboutKeys || KEYS.has(value as string)) note(node, value);
        if (!findOrigin(node.start)) return;
        for (const word of typeof value === 'string' ? wordsIn(value) : []) found.words.push(word);
        found.takesLetters ||=
          /^\^?\[a-z(a-z)?\]\$?$/i.test(regex?.pattern ?? '') || /^a-?b.*z$|^qwerty/i.test(String(value));
      },
      BinaryExpression(node, { next }) {
        const text = code.slice(node.start, Math.min(node.end, node.start + 80));
        found.takesLetters ||=
          /(key|which)\w*(\.length\s*===?\s*1|\s*<=\s*(90|["']z))/i.test(text) &&
          Boolean(findOrigin(node.start));
        next();
      },
    },
  );
  return found;
}
