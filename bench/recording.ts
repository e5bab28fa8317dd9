import { readFileSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { replay } from 'helio-verify';
import type { PageInput } from '../src/contract/page.ts';
import { Random } from '../src/protocol/random.ts';
import { serveFolder, startPlayersBrowser } from '../tests/support/player-browser.ts';
import { digits, fromRoot, printHeader, printRow } from './measure.ts';

const KEYS = ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown', 'Space'];
const INPUT_MS = 200;

type Tab = Awaited<ReturnType<Awaited<ReturnType<typeof startPlayersBrowser>>['openTab']>>;

/** The processor time of the page's thread so far, in seconds. */
async function threadSeconds(tab: Tab): Promise<number> {
  const { metrics } = await tab.ask<{ metrics: { name: string; value: number }[] }>('Performance.getMetrics');
  return metrics.find(({ name }) => name === 'ThreadTime')?.value ?? Number.NaN;
}

/** Plays a page in real time with the recorder and without, side by side, and then replays the recording, which it leaves beside the page. */
async function measure(page: string, seconds: number, recorder: string): Promise<string[]> {
  const server = await serveFolder(dirname(page));
  const random = new Random(1);
  const inputs = Array.from(
    { length: (1000 * seconds) / INPUT_MS },
    (_, at): PageInput => (at % 2 ? {} : { [random.pick(KEYS)]: true }),
  );
  const play = async (firstScript: string) => {
    const browser = await startPlayersBrowser();
    const tab = await browser.openTab();
    await tab.ask('Performance.enable');
    await tab.go(server.url + basename(page), firstScript);
    await tab.play([{}], 2000);
    const before = await threadSeconds(tab);
    await tab.play(inputs, INPUT_MS);
    const spent = (await threadSeconds(tab)) - before;
    const text = String(await tab.evaluate('window.helioRecorder?.text()'));
    await browser.stop();
    return { spent, text };
  };
  const [plain, recorded] = await Promise.all([play(''), play(recorder)]);
  server.stop();
  const file = join(dirname(page), 'bench.replay.json');
  writeFileSync(file, recorded.text);
  const startMs = performance.now();
  const result = await replay(file, { simulation: page });
  return [
    `${digits((1000 * plain.spent) / seconds)} ms`,
    `${digits(recorded.spent / plain.spent)}×`,
    `${digits((gzipSync(recorded.text).length * 60) / seconds / 1000)} kB`,
    `${result.verdict}, ${digits((performance.now() - startMs) / 1000)} s`,
  ];
}

export async function printRecording(
  pages: string[],
  seconds = Number(process.env.HELIO_SECONDS ?? 60),
): Promise<void> {
  const recorder = readFileSync(fromRoot('dist/recorder.js'), 'utf8');
  console.log(`The recorder is ${digits(gzipSync(recorder).length / 1000)} kB gzipped.\n`);
  printHeader(['Page', 'Work a second', 'Recording, over that', 'A minute, gzipped', 'Replay']);
  for (const page of pages)
    printRow([basename(dirname(resolve(page))), ...(await measure(resolve(page), seconds, recorder))]);
}
