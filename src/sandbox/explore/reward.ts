/** What one choice has lately gained for its cost. A choice that has not been tried looks promising. */
export class Reward {
  private gain = 0;
  private cost = 0;

  add(gain: number, cost: number): void {
    const kept = 0.98 ** cost;
    this.gain = this.gain * kept + gain;
    this.cost = this.cost * kept + cost;
  }

  get rate(): number {
    return (this.gain + 1) / (this.cost + 10);
  }
}
