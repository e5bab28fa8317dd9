/** The keys that say what differs between two players. They came after the first release. */
export const PEER_HOOKS = ['local', 'view', 'wire'] as const;

export type PeerHook = (typeof PEER_HOOKS)[number];

type Keys = Partial<Record<PeerHook, unknown>>;

/** Whether the value under this key is of the sort that the hook takes. */
export function fitsPeerHook(simulation: Keys, hook: PeerHook): boolean {
  const value = simulation[hook];
  if (hook !== 'local') return typeof value === 'function';
  return Array.isArray(value) ? value.length > 0 : typeof Object(value).generate === 'function';
}

/**
 * Ask this rather than the key. An older program may keep other data under the same name, or be an instance of a class
 * that has such a method for a purpose of its own.
 */
export function hasPeerHook(simulation: Keys, hook: PeerHook): boolean {
  return Object.keys(simulation).includes(hook) && fitsPeerHook(simulation, hook);
}
