import type { Check } from './check.ts';

/** Needs no second run. Each property gets runs of its own, which `search/property-runs.ts` plays. */
export const properties: Check = {
  stream: 12,
  explainedBy: 'sources',
  controls: [],
  lacks: (info) => (info.properties.length > 0 ? undefined : 'properties'),
  plan: () => [],
};
