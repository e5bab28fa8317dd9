/** Where display frames get their time from. Steps never read it. */
export interface Clock {
  /** Milliseconds from an arbitrary start. Never less than an earlier reading. */
  now(): number;
}
