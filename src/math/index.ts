export { type Fixed, fixed } from './fixed.ts';
export { installPortableMath } from './install.ts';
export * from './portable.ts';
