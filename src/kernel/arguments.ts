// Types do not reach JavaScript callers or a save that was read from a file, so what would go wrong in silence is checked.

/** `Object`, `Map`, `Float32Array`, `AsyncFunction` and so on, also for a value of another realm, as under Jest. */
export const tagOf = (value: unknown) => Object.prototype.toString.call(value).slice(8, -1);

export const isCount = (value: unknown) => Number.isSafeInteger(value) && (value as number) >= 0;

/** For a message: `"5"` differs from `5`, and an object is named by its kind. */
export function show(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  return Object(value) === value ? `[${tagOf(value)}]` : String(value);
}

export function expectString(name: string, value: string): void {
  if (typeof value !== 'string') throw new TypeError(`${name} must be a string, not ${show(value)}.`);
}

export function expectFinite(name: string, value: number): void {
  if (!Number.isFinite(value)) throw new RangeError(`${name} must be a finite number, not ${show(value)}.`);
}

export function expectCount(name: string, value: number): void {
  if (!isCount(value)) throw new RangeError(`${name} must be a whole number, 0 or more, not ${show(value)}.`);
}

export function expectDuration(name: string, value: number): void {
  if (!Number.isFinite(value) || value < 0)
    throw new RangeError(`${name} must be finite and not negative, not ${show(value)}.`);
}

/** Where every field is optional, a misspelt one would leave its default in force. */
export function expectOptions(name: string, options: object, known: readonly string[]): void {
  const fields = known.join(', ');
  if (tagOf(options) !== 'Object')
    throw new TypeError(`${name} must be an object such as { ${fields} }, not ${show(options)}.`);
  const unknown = Object.keys(options).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new TypeError(`${name} cannot have "${unknown}", only ${fields}.`);
}

export function refuseSave(part: string): never {
  throw new TypeError(`This is not a saved ${part}. Pass what its save() returned.`);
}
