import pLimit from 'p-limit';
import { expect, test } from 'vitest';
import { RemoteRunner } from './remote-runner.ts';

test('a runner that is closed while it waits for its turn starts no process', async () => {
  const inTurn = pLimit(1);
  const started = [];
  const runners = ['first', 'closed', 'last'].map((name) => {
    const connect = async () => {
      started.push(name);
      return { close() {} };
    };
    return new RemoteRunner({ inTurn, connect, load: async () => ({ info: name }) }, () => {});
  });
  const loads = Promise.allSettled(runners.map((runner) => runner.load()));
  await runners[1].close();
  expect((await loads).map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
  expect(started).toEqual(['first', 'last']);
});
