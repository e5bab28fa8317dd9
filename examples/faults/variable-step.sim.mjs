import * as fc from 'fast-check';

function drive(car, throttle, seconds) {
  if (throttle) car.x += 20 * seconds;
}

export default {
  name: 'car',
  input: fc.boolean(),
  create: () => ({ x: 0 }),
  step: (car, throttle) => drive(car, throttle, 1 / 60),
  observe: ({ x }) => ({ x }),
  loop: (car, elapsedMs, nextInput) => drive(car, nextInput(), elapsedMs / 1000),
};
