import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { collectHits } from '../support/coverage/hits.ts';
import { serveFolder, startPlayersBrowser } from '../support/player-browser.ts';
import { ROOT } from '../verifier/project.ts';

export async function openPlayersTab() {
  const browser = await startPlayersBrowser();
  onTestFinished(browser.stop);
  return browser.openTab();
}

/** Gives a function that plays inputs in a new tab with this markup, and gives the page's `log`. */
export async function startPlainChromium() {
  const browser = await startPlayersBrowser();
  onTestFinished(browser.stop);
  return async (html, inputs) => {
    const tab = await browser.openTab();
    const passFrames = () =>
      tab.evaluate('new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))');
    await tab.setMarkup(html);
    await passFrames();
    await tab.play(inputs, passFrames);
    const log = await tab.evaluate("log.join(' ')");
    await tab.close();
    return log;
  };
}

/** Plays the folder's page in real time, with the recorder before it. Gives the recording's file, and the value of `shown` at its end. */
export async function recordInRealTime(
  folder,
  inputs,
  { shown = 'null', before = '', ready = 'true', waitMs = 90 } = {},
) {
  const [tab, server] = [await openPlayersTab(), await serveFolder(folder)];
  onTestFinished(server.stop);
  await tab.go(
    `${server.url}index.html`,
    `${before};${readFileSync(join(ROOT, 'dist/recorder.js'), 'utf8')}`,
  );
  while (!(await tab.evaluate(ready))) await tab.play([{}], 50);
  await tab.play([{}, ...inputs, {}], waitMs);
  const [text, last] = await tab.evaluate(`[helioRecorder.text(), ${shown}]`);
  await collectHits(tab);
  await tab.close();
  const file = join(folder, 'play.replay.json');
  writeFileSync(file, text);
  return { file, text, last };
}
