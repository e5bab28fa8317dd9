import { STRAIGHT } from '../../protocol/script.ts';
import type { Check } from './check.ts';

export const engines: Check = {
  stream: 6,
  explainedBy: 'sources',
  controls: ['repeat', 'process'],
  holdsWholeKinds: true,
  askWith: '--engines',
  plan: (context) => context.engines.map((engine) => ({ mode: STRAIGHT, place: { kind: 'engine', engine } })),
};
