import type { Conditions } from '../../protocol/play-modes.ts';
import { POSITION } from '../../protocol/position.ts';
import { Backoff } from '../probes/backoff.ts';
import { gameStack, stackId } from '../probes/stack.ts';

/** A call site is this many of the game's frames, so that each caller of a `random()` helper is one. */
const SITE_FRAMES = 4;
/** Rare values lie within this distance of their target: just under one in a million. */
const SPREAD = 2 ** -20;

/** 0, 1/2, 1/4, 3/4, 1/8, …: each as far as can be from all before it. */
function vanDerCorput(index: number): number {
  return index === 0 ? 0 : ((index & 1) + vanDerCorput(index >>> 1)) / 2;
}

/**
 * Gives each call site of a random source one value that it would hardly ever get. One only, so that a loop that
 * draws until it succeeds still ends; and each site another, so that random ids do not collide.
 */
export class RareDraws {
  private readonly position: Int32Array;
  /** How many draws each site has been seen to make. */
  private readonly sites = new Map<string, number>();
  private given = 0;
  private settings: Conditions['rareDraws'];
  private readonly backoff = new Backoff();

  constructor(position: Int32Array) {
    this.position = position;
  }

  set(settings: Conditions['rareDraws']): void {
    this.settings = settings;
    this.sites.clear();
    this.given = 0;
    this.backoff.reset();
  }

  /** The fraction from 0 up to 1 that the current call has to give, or nothing if it is left to chance. One site's is `closest` from its target. */
  next(closest = 0): number | undefined {
    const { settings, sites } = this;
    if (!settings || (this.position[POSITION.frame] as number) <= settings.afterFrame) return undefined;
    if (this.backoff.skips()) return undefined;
    const stack = gameStack(SITE_FRAMES);
    if (stack.length === 0) return undefined;
    const site = stackId('', stack);
    const draws = sites.get(site) ?? 0;
    const { skip = 0 } = settings;
    if (draws > skip) return undefined;
    sites.set(site, draws + 1);
    this.backoff.reset();
    if (draws < skip) return undefined;
    const known = this.given++;
    const offset = known === settings.exactAt ? closest : SPREAD * vanDerCorput(known + 1);
    return settings.near === 1 ? 1 - Number.EPSILON / 2 - offset : settings.near + offset;
  }
}
