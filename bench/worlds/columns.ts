import { defineSimulation } from 'helio-verify/trace';
import { DT, input, scatter } from './entities.ts';

const COUNT = 10_000;

/** The same motion as `move`, on a typed array for each field. */
export function inColumns(name: string, Column: Float32ArrayConstructor | Float64ArrayConstructor) {
  const column = (seed: number, part: number) =>
    new Column(COUNT).map((_, id) => scatter(seed, 4 * id + part));
  return defineSimulation({
    name,
    input,
    create: ({ seed }) => ({
      x: column(seed, 0),
      y: column(seed, 1),
      vx: column(seed, 2),
      vy: column(seed, 3),
    }),
    step({ x, y, vx, vy }, { dx, dy }) {
      for (let id = 0; id < COUNT; id++) {
        const speedX = (vx[id] as number) * 0.999 + dx * DT;
        const speedY = (vy[id] as number) * 0.999 + dy * DT;
        const toX = (x[id] as number) + speedX * DT;
        const toY = (y[id] as number) + speedY * DT;
        x[id] = toX;
        y[id] = toY;
        vx[id] = Math.abs(toX) > 50 ? -speedX : speedX;
        vy[id] = Math.abs(toY) > 50 ? -speedY : speedY;
      }
    },
  });
}
