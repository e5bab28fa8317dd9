import { Refusal } from '../contract/refusal.ts';
import { parsePattern } from './path.ts';

/** What is left of one `ignore` pattern, part of the way down a path. */
interface Rest {
  readonly id: number;
  readonly pattern: string;
  /** `undefined` is any key. */
  readonly key: string | undefined;
  readonly next: Rest | undefined;
}

export const IGNORED = Symbol();

/**
 * The `ignore` patterns that can still match below one place in a state; `undefined` stands for none.
 * Equal scopes are one object, so they can be compared and used as keys.
 */
export class Scope {
  /** The patterns that have matched nothing so far, shared by all the scopes of one list. */
  readonly unmatched: Set<string>;
  /** The keys that a pattern names here. All others are treated alike. */
  readonly named: ReadonlySet<string | undefined>;
  /** No pattern goes further than the keys here. */
  readonly isLast: boolean;
  readonly #rests: readonly Rest[];
  readonly #family: Map<string, Scope>;
  readonly #steps = new Map<string | undefined, Scope | undefined | typeof IGNORED>();

  constructor(rests: readonly Rest[], unmatched: Set<string>, family: Map<string, Scope>) {
    this.unmatched = unmatched;
    this.named = new Set(rests.map((rest) => rest.key).filter((key) => key !== undefined));
    this.isLast = rests.every((rest) => !rest.next);
    this.#rests = rests;
    this.#family = family;
  }

  /** The scope below `key`, or below any key that no pattern names. */
  step(key: string | undefined): Scope | undefined | typeof IGNORED {
    const name = this.named.has(key) ? key : undefined;
    if (!this.#steps.has(name)) {
      const matching = this.#rests.filter((rest) => rest.key === undefined || rest.key === name);
      const ignored = matching.some((rest) => !rest.next);
      // A longer pattern that leads into what a shorter one leaves out is redundant, not misspelt.
      for (const rest of matching) {
        if (!rest.next || (ignored && rest.key === name)) this.unmatched.delete(rest.pattern);
      }
      this.#steps.set(name, ignored ? IGNORED : this.#intern(matching.map((rest) => rest.next as Rest)));
    }
    return this.#steps.get(name);
  }

  /** The scope of an object that is both here and at `other`. */
  union(other: Scope): Scope {
    return other === this ? this : (this.#intern([...this.#rests, ...other.#rests]) as Scope);
  }

  #intern(rests: Rest[]): Scope | undefined {
    if (rests.length === 0) return undefined;
    const distinct = [...new Set(rests)].sort((a, b) => a.id - b.id);
    const name = distinct.map((rest) => rest.id).join();
    if (!this.#family.has(name)) this.#family.set(name, new Scope(distinct, this.unmatched, this.#family));
    return this.#family.get(name);
  }
}

/** The scope of a state's root. Refuses a malformed pattern. */
export function compileIgnore(patterns: readonly string[] = []): Scope | undefined {
  let id = 0;
  const rests = patterns.map((pattern) => {
    let next: Rest | undefined;
    for (const key of parsePattern(pattern).reverse()) next = { id: id++, pattern, key, next };
    if (!next) throw new Refusal('An empty `ignore` path would leave out the whole state: name a field.');
    return next;
  });
  return rests.length > 0 ? new Scope(rests, new Set(patterns), new Map()) : undefined;
}
