import { recordPlay } from '../api/record-play.ts';
import { Refusal } from '../contract/refusal.ts';
import { flagOf } from '../options/option.ts';
import type { RecordOptions } from '../options/tables.ts';
import { formatJson } from '../report/json.ts';
import { quotePath } from '../report/text/shell.ts';
import { attempt, exitWith, interruption } from './exit.ts';
import { print } from './output.ts';

export async function playCommand(
  file: string,
  { json, ...options }: RecordOptions & { json?: boolean },
): Promise<void> {
  const useless = Object.keys(options).find((key) => key !== 'out' && key !== 'hangSeconds');
  if (useless) throw new Refusal(`--play records your own play: leave out ${flagOf(useless)}.`);
  const signal = interruption();
  const onSaved = (saved: string) =>
    print(
      json
        ? formatJson({ format: 1, file: saved })
        : `Saved. To watch it: npx helio-verify replay ${quotePath(saved)} --show`,
    );
  if (!json) print('Play in the window that opens. Close it, or press Ctrl-C, to save the recording.');
  await attempt(signal, () =>
    recordPlay(file, { ...options, signal }, onSaved).then(() => exitWith('match')),
  );
}
