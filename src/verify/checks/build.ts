import { STRAIGHT } from '../../protocol/script.ts';
import type { Check } from './check.ts';

export const build: Check = {
  stream: 11,
  explainedBy: 'build',
  controls: ['repeat', 'process'],
  holdsWholeKinds: true,
  askWith: '--checks build',
  plan: () => [{ mode: STRAIGHT, place: { kind: 'build' } }],
};
