import type { Failed, Report } from '../../verify/results/report.ts';
import { type Content, type Markup, markup } from '../text/markup.ts';
import { quoteArgument, quoteDownload, quotePath, replayArguments } from '../text/shell.ts';

/** What a reader needs to make a failure happen again, with nothing but the report and the project's source. */
export interface Reproducing {
  /** Each saved replay in base64, by its path. */
  readonly replays: ReadonlyMap<string, string>;
  /** The flags besides `--seed` that decided what was searched, as a program gets them. */
  readonly flags: readonly string[];
}

function command(title: string, line: string, before?: Content): Markup {
  return markup`<footer class="command"><h4>${title}</h4><div>${before}<code>${line}</code></div><button type="button" hidden>Copy</button></footer>`;
}

/** The commands at the foot of a failure's card. */
export function commands(
  report: Report,
  { replay, replayFlags = [], screens }: Failed,
  { replays, flags }: Reproducing,
): Content {
  const game = quotePath(report.file);
  const search = command(
    'Search again',
    [
      `npx helio-verify check ${game} --seed ${report.seed}`,
      ...flags.map((flag) => quoteArgument(flag)),
      // Their number may have followed from the machine's cores.
      ...(report.workers === undefined || flags.includes('--workers') ? [] : [`--workers ${report.workers}`]),
    ].join(' '),
  );
  if (replay === undefined) return search;
  const base64 = replays.get(replay);
  const name = replay.slice(replay.lastIndexOf('/') + 1);
  // The file names its simulation from the folder that it was saved in.
  const simulation = replayFlags.includes('--simulation') ? '' : ` --simulation ${game}`;
  const file = base64 === undefined ? quotePath(replay) : quoteDownload(name) + simulation;
  const again = `npx helio-verify replay ${replayArguments(file, replayFlags)}`;
  const download =
    base64 !== undefined &&
    markup`<p><a download="${name}" href="data:application/json;base64,${base64}">Download ${name}</a> <span class="muted">and run this in the project. The search saved it as <span class="path">${replay}</span>.</span></p>`;
  return [
    command('Run it again', again, download),
    screens && command('Watch it', `${again} --show --pause`),
    search,
  ];
}
