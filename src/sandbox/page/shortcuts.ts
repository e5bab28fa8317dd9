/** Leaving canvases unpainted, writing the document into an empty frame in place of going to it, and running workers in frames. */
type Shortcut = 'not painting' | 'writing' | 'workers in frames';

/** What a tab does to be quick, until its page turns out to notice. The run in which it did is then played again. */
export class Shortcuts {
  private readonly givenUp = new Set<Shortcut>();
  private isSpoilt = false;

  allows(shortcut: Shortcut): boolean {
    return !this.givenUp.has(shortcut);
  }

  giveUp(shortcut: Shortcut): void {
    this.isSpoilt ||= this.allows(shortcut);
    this.givenUp.add(shortcut);
  }

  /** Whether one has been given up since the last call, so that the run has to be played again. */
  takeSpoilt(): boolean {
    const { isSpoilt } = this;
    this.isSpoilt = false;
    return isSpoilt;
  }
}
