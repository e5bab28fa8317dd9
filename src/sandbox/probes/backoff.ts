const UNSAMPLED_CALLS = 2000;

/** Taking a stack costs microseconds. So after many calls that have shown nothing new, fewer and fewer are looked at. */
export class Backoff {
  private calls = 0;
  private nextLookAt = 0;

  /** Counts a call, and says whether to pass over it. */
  skips(): boolean {
    const calls = this.calls++;
    if (calls < this.nextLookAt) return true;
    this.nextLookAt = calls + 1 + Math.floor(calls / UNSAMPLED_CALLS);
    return false;
  }

  reset(): void {
    this.calls = this.nextLookAt = 0;
  }
}
