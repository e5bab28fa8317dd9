import * as fc from 'fast-check';

export default {
  name: 'reload',
  input: fc.boolean(),
  create: () => ({ shots: 0, firedAt: 0 }),
  step(gun, fire) {
    const now = Date.now();
    if (fire && now - gun.firedAt > 2000) Object.assign(gun, { shots: gun.shots + 1, firedAt: now });
  },
  ignore: ['firedAt'],
};
