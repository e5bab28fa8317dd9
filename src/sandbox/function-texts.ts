import { PEEK_GLOBAL, TEXT_GLOBAL, TEXT_TAG } from '../protocol/counters.ts';
import { closures } from '../state/strict/closures.ts';
import { type Realm, wrapMethod } from './patching.ts';

/** Fits any pattern of parameters, so that none of them throws and no default is evaluated. */
const ANYTHING: object = new Proxy(
  {},
  { get: (_, key) => (key === Symbol.iterator ? () => ARGUMENTS.values() : ANYTHING) },
);
const ARGUMENTS = Array.from({ length: 16 }, () => ANYTHING);

/** The tag of a function of the user's. The others in its text are those of the functions within it. */
function tagIn(text: string) {
  let own: { key: number; start: number; end: number; isClosure: boolean } | undefined;
  for (const [, key, start, end, closure] of text.matchAll(TEXT_TAG)) {
    const tag = { key: Number(key), start: Number(start), end: Number(end), isClosure: Boolean(closure) };
    if (!own || tag.end - tag.start > own.end - own.start) own = tag;
  }
  return own;
}

function peek(realm: Realm, closure: object): Record<string, unknown> {
  let variables = {};
  Reflect.set(realm, PEEK_GLOBAL, (given: object) => {
    variables = given;
  });
  try {
    const result: unknown = Reflect.apply(closure as () => unknown, undefined, ARGUMENTS);
    if (result instanceof Promise) result.catch(() => {});
  } catch {
    // One of them has not been declared yet.
  }
  Reflect.set(realm, PEEK_GLOBAL, undefined);
  return variables;
}

/**
 * Makes `toString` give each of the user's functions and classes the text that it had before it was instrumented and
 * bundled, and lets states be read with their closures. Call before the game is imported.
 */
export function readFunctionTags(realm: Realm): void {
  const texts = new Map<number, string>();
  const tags = new WeakMap<object, ReturnType<typeof tagIn>>();
  const realText = Function.prototype.toString;
  const tagOf = (code: object) => {
    if (!tags.has(code)) tags.set(code, tagIn(realText.call(code)));
    return tags.get(code);
  };
  const addScript = (key: number, text: string, timings: readonly string[]) => {
    texts.set(key, text);
    for (const field of timings) closures.timings.add(field);
  };
  Object.defineProperties(realm, { [TEXT_GLOBAL]: { value: addScript }, [PEEK_GLOBAL]: { writable: true } });
  wrapMethod(realm.Function?.prototype, 'toString', (real, code) => {
    const running = real.call(code) as string;
    const tag = tagIn(running);
    return (tag && texts.get(tag.key)?.slice(tag.start, tag.end)) ?? running;
  });
  if (realm !== globalThis) return;
  closures.isUsers = (code) => tagOf(code) !== undefined;
  closures.isClosure = (code) => tagOf(code)?.isClosure === true;
  closures.variablesOf = (code) => peek(realm, code);
}
