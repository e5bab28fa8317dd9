import { pathToFileURL } from 'node:url';
import { fromRoot, printHeader, printRow, ROUNDS, spread, timeSearch } from './measure.ts';

const OWN_PAGES = ['fixtures/pages/catch/index.html', 'examples/browser/index.html'];
const FRAMES = 3000;
const SECONDS = 8;

/** Frames a second of `repeat`, with both runs compared by what they draw, and each load counted. */
export async function printPages(files: readonly string[]): Promise<void> {
  printHeader(['Page', 'Frames a second', 'Times real time']);
  for (const file of files.length > 0 ? files : OWN_PAGES) {
    const url = pathToFileURL(files.length > 0 ? file : fromRoot(file));
    const rates: number[] = [];
    for (let seed = 1; seed <= ROUNDS; seed++) {
      const options = { seed, frames: FRAMES, hold: ['random', 'clock'] } as const;
      // Each frame of a case is played twice.
      rates.push(2e9 / (await timeSearch(url, SECONDS, options)));
    }
    printRow([file, spread(rates, ''), spread(rates.map((rate) => rate / 60))]);
  }
}
