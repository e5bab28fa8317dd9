// The only module with imports of packages. The build replaces it with a bundle of them, so its exported
// types must not mention them.
import acos from '@stdlib/math-base-special-acos';
import acosh from '@stdlib/math-base-special-acosh';
import asin from '@stdlib/math-base-special-asin';
import asinh from '@stdlib/math-base-special-asinh';
import atan from '@stdlib/math-base-special-atan';
import atan2 from '@stdlib/math-base-special-atan2';
import atanh from '@stdlib/math-base-special-atanh';
import cbrt from '@stdlib/math-base-special-cbrt';
import cos from '@stdlib/math-base-special-cos';
import cosh from '@stdlib/math-base-special-cosh';
import exp from '@stdlib/math-base-special-exp';
import expm1 from '@stdlib/math-base-special-expm1';
import log from '@stdlib/math-base-special-ln';
import log1p from '@stdlib/math-base-special-log1p';
import log2 from '@stdlib/math-base-special-log2';
import log10 from '@stdlib/math-base-special-log10';
import pow from '@stdlib/math-base-special-pow';
import sin from '@stdlib/math-base-special-sin';
import sinh from '@stdlib/math-base-special-sinh';
import tan from '@stdlib/math-base-special-tan';
import tanh from '@stdlib/math-base-special-tanh';

export const stdlib = {
  sin: sin as Unary,
  cos: cos as Unary,
  tan: tan as Unary,
  asin: asin as Unary,
  acos: acos as Unary,
  atan: atan as Unary,
  sinh: sinh as Unary,
  cosh: cosh as Unary,
  tanh: tanh as Unary,
  asinh: asinh as Unary,
  acosh: acosh as Unary,
  atanh: atanh as Unary,
  exp: exp as Unary,
  expm1: expm1 as Unary,
  log: log as Unary,
  log1p: log1p as Unary,
  log2: log2 as Unary,
  log10: log10 as Unary,
  cbrt: cbrt as Unary,
  atan2: atan2 as Binary,
  pow: pow as Binary,
};

type Unary = (x: number) => number;
type Binary = (a: number, b: number) => number;
