import * as fc from 'fast-check';

const codeUnit = (min: number, max: number) =>
  fc.integer({ min, max }).map((unit) => String.fromCharCode(unit));

/** Level names and labels: empty, known, plain, Unicode, with lone surrogates, and long. */
export const anyName = fc.oneof(
  { withCrossShrink: true },
  fc.constantFrom('', 'glimmer-isle', 'twin-tide', '__proto__', 'constructor', '../up', '微光岛', '🌊'),
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.string({ unit: fc.oneof(codeUnit(0x61, 0x7a), codeUnit(0xd800, 0xdfff)), minLength: 1 }),
  fc.tuple(fc.string({ minLength: 1 }), fc.integer({ min: 1, max: 2000 })).map(([text, n]) => text.repeat(n)),
);

export const anySeed = fc.integer({ min: 0, max: 2 ** 32 - 1 });
