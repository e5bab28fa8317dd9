import { toPath } from '../api/options.ts';
import { type ShowOptions, show } from '../api/show.ts';
import { ImportCrash } from '../api/with-simulation.ts';
import { Refusal } from '../contract/refusal.ts';
import { findReplays } from '../node/files/replay-folder.ts';
import { cut, SENTENCE_LIMIT } from '../report/text/visible.ts';
import { attempt, exitWith, interruption } from './exit.ts';
import { print } from './output.ts';

/** The flags of `replay` that are about its verdict. */
const VERDICT_FLAGS = ['json', 'engines', 'time', 'explain', 'tolerance', 'out', 'against', 'bisect'];

export async function showCommand(paths: string[], options: ShowOptions): Promise<void> {
  const useless = VERDICT_FLAGS.find((flag) => flag in options);
  if (useless) throw new Refusal(`--show only plays a case for you to watch: leave out --${useless}.`);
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
