import type { Turn } from './arrivals.ts';

const FILES = /^(fetch|XMLHttpRequest|Image\.src|import|json|text)/;
const DATA = /^(XMLHttpRequest|json|text)$/;
/** A page is taken to be loading until it has started nothing for this many frames. */
const QUIET_FRAMES = 30;
/** A picture that comes late may fade in. */
const HEALING_FRAMES = 60;

/** What the network needs to know of the page. */
export interface NetworkUser {
  /** Whether its state is what it draws. */
  readonly recordsPicture: boolean;
  usesWebGL(): boolean;
  /** The place that the present run gives a piece of work, unless that is the usual one. */
  turnOf(name: string): Turn | undefined;
}

/** Decides which of one world's results come out of order or late, as on a player's connection. */
export class Network {
  /** An input's events are being sent. */
  isAnsweringInput = false;
  private readonly user: NetworkUser;
  private quietFrames = 0;
  private healingFrames = 0;

  constructor(user: NetworkUser) {
    this.user = user;
  }

  /** What is drawn may rightly differ from the first run's now. */
  get isHealing(): boolean {
    return this.healingFrames > 0;
  }

  readonly turnOf = (name: string): Turn | undefined => {
    const { user } = this;
    const isInPlay = this.isAnsweringInput || this.quietFrames >= QUIET_FRAMES;
    if (this.quietFrames < QUIET_FRAMES) this.quietFrames = 0;
    // An engine draws its models and pictures in the order in which they came, and the screen is the same.
    const turn = user.recordsPicture && user.usesWebGL() && !DATA.test(name) ? undefined : user.turnOf(name);
    if (!turn) return undefined;
    const delayFrames = isInPlay && FILES.test(name) ? turn.delayFrames : 0;
    if (user.recordsPicture && turn.priority >= 0)
      this.healingFrames = Math.max(this.healingFrames, delayFrames + HEALING_FRAMES);
    return { ...turn, delayFrames };
  };

  passFrame(): void {
    this.quietFrames++;
    this.healingFrames--;
  }
}
