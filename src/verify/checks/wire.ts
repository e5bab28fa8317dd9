import { type Check, type ModeRules, NO_MARKS } from './check.ts';

export const wire: Check = {
  stream: 10,
  explainedBy: 'wire',
  controls: ['repeat'],
  lacks: ({ hooks }) => (hooks.includes('wire') ? undefined : 'wire'),
  plan: () => [{ mode: { kind: 'wired' } }],
};

export const wired: ModeRules<'wired'> = {
  ...NO_MARKS,
  describe: () => ['as played', 'through wire', 'each input passed through `wire`'],
  format: () => 2,
  shrink: async () => {},
};
