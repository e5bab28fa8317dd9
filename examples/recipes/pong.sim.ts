// A class-based game. Private fields cannot be seen, so `observe` returns them. The same data is the save.
import * as fc from 'fast-check';
import { defineSimulation } from 'helio-verify';

class Pong {
  #ball = { x: 0, vx: 0.25 };
  #paddle = 0;

  update({ up, down }: { up: boolean; down: boolean }): void {
    this.#paddle += Number(up) - Number(down);
    this.#ball.x += this.#ball.vx;
    if (Math.abs(this.#ball.x) >= 10) this.#ball.vx *= -1;
  }

  snapshot() {
    return { ball: { ...this.#ball }, paddle: this.#paddle };
  }

  restore({ ball, paddle }: ReturnType<Pong['snapshot']>): void {
    this.#ball = { ...ball };
    this.#paddle = paddle;
  }
}

export default defineSimulation({
  name: 'pong',
  input: fc.record({ up: fc.boolean(), down: fc.boolean() }),
  create: () => new Pong(),
  step: (game, input) => game.update(input),
  observe: (game) => game.snapshot(),
  save: (game) => game.snapshot(),
  loadInto: (game, saved) => game.restore(saved),
});
