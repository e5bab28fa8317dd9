/** How long the packets of a link take. */
export interface Latency {
  /** Default: 0. */
  readonly delayMs?: number;
  /** Added to the delay, one entry for each packet of the link, in a cycle. Default: none. */
  readonly jitterMs?: readonly number[];
}

/** One direction between two endpoints. */
interface Direction {
  readonly from: string;
  readonly to: string;
}

/**
 * One thing that a network does, as JSON data. The first four act on the packet that was last sent in that direction
 * and has not been received. None needs another to undo it, so a shrinker can remove each by itself.
 */
export type NetworkEvent =
  | ({ readonly type: 'drop' } & Direction)
  /** It arrives `ms` later. */
  | ({ readonly type: 'delay'; readonly ms: number } & Direction)
  /** A copy arrives `ms` after it. */
  | ({ readonly type: 'duplicate'; readonly ms: number } & Direction)
  /** It changes places with the packet before it. */
  | ({ readonly type: 'reorder' } & Direction)
  /** For the packets that are sent from now on. */
  | ({ readonly type: 'latency' } & Direction & Latency)
  /** For `ms`, all packets between these endpoints and the others are lost, also those that are on their way. */
  | { readonly type: 'partition'; readonly endpoints: readonly string[]; readonly ms: number };
