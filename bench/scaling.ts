import {
  commandSeconds,
  matching,
  printHeader,
  printRow,
  ROUNDS,
  spread,
  timeSearch,
  worldUrl,
} from './measure.ts';

async function printMeasure(title: string, unit: string, measure: () => Promise<number>): Promise<void> {
  const values: number[] = [];
  for (let round = 0; round < ROUNDS; round++) values.push(await measure());
  printRow([title, spread(values, unit)]);
}

export async function printScaling(): Promise<void> {
  const [one, objects] = [worldUrl('one'), worldUrl('objects')];
  printHeader(['What', 'Result']);
  await printMeasure('`--help`', ' s', () => commandSeconds('--help'));
  await printMeasure('Cases in 10 s with two workers, over one', '×', async () => {
    const cases = async (workers: number) =>
      (await matching(objects, { checks: ['repeat'], time: 10, explore: 0, workers })).cases;
    return (await cases(2)) / (await cases(1));
  });
  await printMeasure('A case of 1,000,000 frames, over one of 100,000', '×', async () => {
    const longCaseNs = await timeSearch(one, 4, { frames: 1_000_000 });
    return (10 * longCaseNs) / (await timeSearch(one, 3, { frames: 100_000 }));
  });
  await printMeasure('10,000 objects, over 1,000', '×', async () => {
    const withEntities = (level: string) => timeSearch(objects, 4, { frames: 100, level });
    return (await withEntities('10000')) / (await withEntities('1000'));
  });
}
