import { existsSync } from 'node:fs';
import * as v from 'valibot';
import { Refusal } from '../../contract/refusal.ts';
import { CHECK_NAMES } from '../../contract/simulation.ts';
import { parseReplay } from '../../replay/parse.ts';
import { fromReplay, type SavedFailure } from '../../verify/trial/saved-failure.ts';
import { programOf } from './named-code.ts';
import { noteRead } from './reads.ts';
import { readText } from './replay-files.ts';
import { writeText } from './write-text.ts';

const FORMAT = 'helio-verify baseline';
const VERSION = 1;

const ENTRY = v.object({
  simulation: v.string(),
  /** From the baseline's folder. A page goes by its folder's name, which is another in each checkout. */
  module: v.exactOptional(v.string()),
  check: v.picklist(CHECK_NAMES),
  summary: v.string(),
  at: v.exactOptional(v.string()),
  key: v.string(),
  /** Its replay's file, so that it is found again whatever the seed. */
  failure: v.exactOptional(v.unknown()),
});

export type StoredFault = v.InferOutput<typeof ENTRY>;

/** None if there is no file and that `mayBeNew`. */
export async function readBaseline(file: string, mayBeNew: boolean): Promise<StoredFault[]> {
  noteRead(file);
  if (!existsSync(file)) {
    if (mayBeNew) return [];
    throw new Refusal(`The baseline ${file} does not exist. Add --update-baseline to make it.`);
  }
  const text = await readText(file);
  let document: { format?: unknown; version?: unknown; faults?: unknown };
  try {
    document = Object(JSON.parse(text));
  } catch (error) {
    throw new Refusal(`${file} is not a baseline, or is damaged: ${(error as Error).message}.`);
  }
  if (document.format !== FORMAT)
    throw new Refusal(`${file} is not a baseline: it lacks "format": "${FORMAT}".`);
  if (document.version !== VERSION)
    throw new Refusal(
      `${file} is a baseline of another version than ${VERSION}. Upgrade helio-verify to read it.`,
    );
  const { success, output, issues } = v.safeParse(v.array(ENTRY), document.faults);
  if (success) return output;
  throw new Refusal(`${file} is damaged: faults.${v.getDotPath(issues[0]) ?? ''}: ${issues[0].message}.`);
}

/** One on a program is left to the search, since only the user may choose a program. */
export function failureOf({ failure }: StoredFault, file: string): SavedFailure | undefined {
  if (failure === undefined) return undefined;
  const replay = parseReplay(JSON.stringify(failure), `A failure in ${file}`);
  const saved = replay.kind === 'failure' && fromReplay(replay, file);
  return saved && programOf(saved) === undefined ? saved : undefined;
}

/** One line for each fault, in a fixed order, so that a review shows which came and went. */
export function writeBaseline(file: string, entries: readonly StoredFault[]): Promise<void> {
  const lines = entries.map((entry) => `\n    ${JSON.stringify(entry)}`).sort();
  return writeText(
    file,
    `{\n  "format": "${FORMAT}",\n  "version": ${VERSION},\n  "faults": [${lines.join()}\n  ]\n}\n`,
  );
}
