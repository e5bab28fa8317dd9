import * as fc from 'fast-check';

const codeUnit = (min: number, max: number) =>
  fc.integer({ min, max }).map((unit) => String.fromCharCode(unit));

/** Level names and labels: empty, those in `known`, plain, Unicode, with lone surrogates, and long. */
export function levelNames(known: readonly string[] = []): fc.Arbitrary<string> {
  if (!Array.isArray(known) || known.some((name) => typeof name !== 'string'))
    throw new TypeError("levelNames needs an array of names, such as ['harbour'], or nothing.");
  return fc.oneof(
    { withCrossShrink: true },
    fc.constantFrom('', ...known, '__proto__', 'constructor', '../up', '微光岛', '🌊'),
    fc.string(),
    fc.string({ unit: 'binary' }),
    fc.string({ unit: fc.oneof(codeUnit(0x61, 0x7a), codeUnit(0xd800, 0xdfff)), minLength: 1 }),
    fc
      .tuple(fc.string({ minLength: 1 }), fc.integer({ min: 1, max: 2000 }))
      .map(([text, n]) => text.repeat(n)),
  );
}
