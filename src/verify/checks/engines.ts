import { STRAIGHT } from '../../protocol/script.ts';
import type { Check } from './check.ts';

/** The one that we ship, on which a check that names none confirms what it suspects. */
export const DEFAULT_ENGINE = 'quickjs';

export const engines: Check = {
  stream: 6,
  explainedBy: 'sources',
  controls: ['repeat', 'process'],
  holdsWholeKinds: true,
  askWith: '--engines',
  plan: (context) => context.engines.map((engine) => ({ mode: STRAIGHT, place: { kind: 'engine', engine } })),
};
