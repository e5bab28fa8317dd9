import * as fc from 'fast-check';
import { encodeUtf8 } from '../kernel/utf8.ts';

/** Few enough to collide often. `a.b`, `a-` and `a0` sort on both sides of `a/`. */
const PORTABLE_NAMES = ['a', 'b', 'a.b', 'a-', 'a0', 'Z', '.a', '..a', '__proto__', '微', '🌊', '\uff5e'];

const SEPARATORS = ['/', '\\', '//', '\\/', '/./', '\\.\\', '/x/../', '/x\\y/.././..\\'];

/** Names that this machine's disk can hold. */
function names(): fc.Arbitrary<string> {
  const odd =
    globalThis.process?.platform === 'win32' ? [] : ['...', ' ', 'a:', '*', 'n'.repeat(255), '岛'.repeat(85)];
  return fc.oneof(
    { withCrossShrink: true },
    { weight: 2, arbitrary: fc.constantFrom('a', 'b') },
    { weight: 3, arbitrary: fc.constantFrom(...PORTABLE_NAMES, ...odd) },
  );
}

export interface SpelledPath {
  /** Names joined by `/`. */
  readonly plain: string;
  /** Another spelling of the same path. */
  readonly spelled: string;
}

/** A path, and the same path with backslashes, doubled separators, `.` and `..`. */
export function spelledPaths(): fc.Arbitrary<SpelledPath> {
  return fc
    .tuple(
      fc.constantFrom('', './', '/', '.\\', '\\', 'x/../'),
      names(),
      fc.array(fc.tuple(fc.constantFrom(...SEPARATORS), names()), { maxLength: 3 }),
      fc.constantFrom('', '/', '/.', '\\x\\..'),
    )
    .map(([prefix, first, rest, suffix]) => ({
      plain: [first, ...rest.map(([, next]) => next)].join('/'),
      spelled: prefix + first + rest.flat().join('') + suffix,
    }));
}

/** Bytes that start, go on with or break UTF-8 sequences, and byte order marks. */
export function fileBytes(): fc.Arbitrary<number[]> {
  const fragment = fc.oneof(
    { withCrossShrink: true },
    fc.nat(255).map((byte) => [byte]),
    fc
      .constantFrom(0x80, 0x8f, 0x90, 0x9f, 0xa0, 0xbf, 0xc1, 0xc2, 0xe0, 0xed, 0xf0, 0xf4, 0xf5)
      .map((b) => [b]),
    fc.string({ unit: 'binary', maxLength: 2 }).map((text) => [...encodeUtf8(text)]),
    fc.constant([0xef, 0xbb, 0xbf]),
  );
  return fc.array(fragment).map((fragments) => fragments.flat());
}

export interface TreeFile extends SpelledPath {
  readonly bytes: readonly number[];
}

export const isInside = (path: string, folder: string) => folder === '' || path.startsWith(`${folder}/`);

/** Files whose paths do not clash: none equals another or lies inside it. */
export function fileTrees(): fc.Arbitrary<TreeFile[]> {
  return fc.array(fc.tuple(spelledPaths(), fileBytes()), { minLength: 1 }).map((candidates) => {
    const files: TreeFile[] = [];
    for (const [path, bytes] of candidates) {
      const clashes = ({ plain }: TreeFile) =>
        isInside(`${plain}/`, path.plain) || isInside(path.plain, plain);
      if (!files.some(clashes)) files.push({ ...path, bytes });
    }
    return files;
  });
}

/** A file's bytes, and a `failAt` at its start, inside it, at its end or past it. */
export function brokenFiles(): fc.Arbitrary<{ bytes: number[]; failAt: number }> {
  return fc
    .tuple(fileBytes(), fc.constantFrom('start', 'inside', 'end', 'past'), fc.nat(1000))
    .map(([bytes, where, n]) => {
      const offsets = {
        start: 0,
        inside: n % (bytes.length || 1),
        end: bytes.length,
        past: bytes.length + 1 + n,
      };
      return { bytes, failAt: offsets[where] };
    });
}
