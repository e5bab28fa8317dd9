import { read } from '../support/manual.ts';

export const RECIPE = Object.fromEntries(
  ['peer.ts', 'match.sim.ts'].map((name) => [name, read(`examples/netcode/${name}`)]),
);

/** What each fault replaces in peer.ts. */
export const FAULTS = {
  'an input applied a frame late after a loss': {
    'known.push(...fresh);':
      'known.push(...(fresh.length > 1 ? [predicted, ...fresh.slice(0, -1)] : fresh));',
  },
  'a rollback one frame short': { 'let frame = wrong;': 'let frame = wrong + 1;' },
  // Packets are numbered, so that nothing but a copy made by the network sets it off.
  'a duplicate applied twice': {
    'start = 0;': 'start = 0; sent = 0; seen = new Set();',
    "{ type: 'inputs', first,": "{ type: 'inputs', id: name + this.sent++, first,",
    'const at =': `if (this.seen.has(message.id)) fresh.push(...message.inputs.slice(-1));
      this.seen.add(message.id);
      const at =`,
  },
};

export function withFault(name) {
  let peer = RECIPE['peer.ts'];
  for (const [sound, faulty] of Object.entries(FAULTS[name])) {
    if (!peer.includes(sound)) throw new Error(`The recipe no longer has \`${sound}\`.`);
    peer = peer.replace(sound, faulty);
  }
  return { ...RECIPE, 'peer.ts': peer };
}
