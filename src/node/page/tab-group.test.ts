import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { TabGroup } from './tab-group.ts';

const HANGS = 13;
const scriptsOf = (seeds, frames) =>
  seeds.map((seed) => ({ case: { seed, inputs: [{ frames, input: {} }] } }));

function groupOf(mostTabs) {
  const tabs = [];
  const open = () => {
    const tab = {
      seeds: [],
      isClosed: false,
      async play({ case: { seed } }) {
        tab.seeds.push(seed);
        await nextTurn();
        return { seed, ending: { kind: seed === HANGS ? 'hung' : 'completed' } };
      },
      close: async () => (tab.isClosed = true),
    };
    tabs.push(tab);
    return tab;
  };
  return { group: new TabGroup(open, mostTabs), tabs, played: () => tabs.map(({ seeds }) => seeds) };
}

test('long runs are shared among the tabs, and their traces keep their order', async () => {
  const { group, tabs, played } = groupOf(2);
  const traces = await group.playAll(scriptsOf([1, 2, 3, 4, 5], 3000));
  expect(traces.map(({ seed }) => seed)).toEqual([1, 2, 3, 4, 5]);
  expect(played()).toEqual([
    [1, 3, 5],
    [2, 4],
  ]);
  await group.close();
  expect(tabs.map(({ isClosed }) => isClosed)).toEqual([true, true]);
});

test('short runs get a second tab only when there have been many', async () => {
  const { group, tabs } = groupOf(2);
  const counts = [];
  for (let pair = 0; pair < 30; pair++) {
    await group.playAll(scriptsOf([1, 2], 0));
    counts.push(tabs.length);
  }
  expect([counts.indexOf(2), counts.at(-1)]).toEqual([9, 2]);
});

test('no run is begun after one that hangs', async () => {
  const { group } = groupOf(2);
  const traces = await group.playAll(scriptsOf([HANGS, 2, 3, 4], 3000));
  expect(traces.map((trace) => trace?.seed)).toEqual([HANGS, 2, undefined, undefined]);
});

test('a closed group opens no tab', async () => {
  const { group, tabs } = groupOf(2);
  await group.close();
  await group.playAll(scriptsOf([1, 2], 3000));
  expect(tabs).toHaveLength(1);
});
