import { Malformed, Refusal } from '../contract/refusal.ts';
import { describeMissing, findEngine } from '../node/engines/find.ts';
import { isMarkup } from '../node/files/paths.ts';
import { ReplayFolder, shortHash } from '../node/files/replay-folder.ts';
import { withScratch } from '../node/files/scratch.ts';
import { shownPath } from '../node/files/source-lines.ts';
import { writeText } from '../node/files/write-text.ts';
import { explainNoWindow, requireDisplay } from '../node/page/display.ts';
import { infoOfMarkup, openSite } from '../node/page/open-site.ts';
import { letPersonPlay } from '../node/page/played-page.ts';
import type { File } from '../options/kinds.ts';
import { RECORD, type RecordOptions } from '../options/tables.ts';
import { resolveOptions, toPath } from './options.ts';
import { ImportCrash, withSimulation } from './with-simulation.ts';

/** Opens a page for a person to play, and saves a recording of each of its loads. `onSaved` hears of each file. */
export async function recordPlay(
  simulation: File,
  given: RecordOptions & { signal: AbortSignal },
  onSaved: (file: string) => void,
): Promise<void> {
  const { out, hangSeconds } = resolveOptions(RECORD, given);
  const path = toPath(simulation);
  const { name, page } = isMarkup(path)
    ? infoOfMarkup(path)
    : await withSimulation(path, given, async ({ info }) => info).catch((error) => {
        throw error instanceof ImportCrash
          ? new Refusal(`${shownPath(path)} cannot be played: ${error.message}.`)
          : error;
      });
  if (!page) throw new Refusal(`${shownPath(path)} is not a page, so there is nothing for you to play.`);
  requireDisplay('--play', "put the recorder's script in the page");
  const chromium = await findEngine('chromium');
  if (!chromium.found) throw new Refusal(`--play needs Chromium: ${describeMissing(chromium)}.`);
  const folder = new ReplayFolder(given.out === undefined ? 'recordings' : out, name, path);
  await withScratch(async () => {
    const opened = await openSite(path, page, 1000 * hangSeconds, given.signal);
    for await (const { tasks, ...header } of letPersonPlay(chromium.path as string, opened, given.signal)) {
      const start = JSON.stringify({ ...header, module: folder.modulePath }, null, 1).slice(0, -2);
      const text = `${start},\n "tasks": [\n${tasks.map((task) => JSON.stringify(task)).join(',\n')}\n]\n}\n`;
      const file = folder.path(`${new Date().toISOString().slice(0, 10)}-${shortHash(text)}`);
      await writeText(file, text);
      onSaved(file);
    }
  }).catch((error) => {
    throw error instanceof Malformed
      ? new Refusal(`${shownPath(path)}: ${error.message}.`)
      : explainNoWindow(error, '--play');
  });
}
