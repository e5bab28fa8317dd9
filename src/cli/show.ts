import { toPath } from '../api/options.ts';
import { show } from '../api/show.ts';
import { ImportCrash } from '../api/with-simulation.ts';
import { Refusal } from '../contract/refusal.ts';
import { findReplays } from '../node/files/replay-folder.ts';
import { flagOf } from '../options/option.ts';
import type { ShowOptions } from '../options/tables.ts';
import { SHOW } from '../options/tables.ts';
import { cut, SENTENCE_LIMIT } from '../report/text/visible.ts';
import { attempt, exitWith, interruption } from './exit.ts';
import { print } from './output.ts';

export async function showCommand(paths: string[], options: ShowOptions): Promise<void> {
  // The other flags of `replay` are about its verdict.
  const useless = Object.keys(options).find((key) => !(key in SHOW));
  if (useless) throw new Refusal(`--show only plays a case for you to watch: leave out ${flagOf(useless)}.`);
  const [file, ...more] = paths.flatMap((path) => findReplays(toPath(path)));
  if (file === undefined || more.length > 0)
    throw new Refusal(`--show plays one file at a time, but ${more.length + 1} were given.`);
  const signal = interruption();
  const tell = (sentence: string) => print(cut(sentence, SENTENCE_LIMIT));
  await attempt(signal, () =>
    show(file, { ...options, signal }, tell).catch((error) => {
      if (!(error instanceof ImportCrash)) throw error;
      tell(`Nothing was shown: ${error.message}.`);
      exitWith(error.verdict);
    }),
  );
}
