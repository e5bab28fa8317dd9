import { randomUUID } from 'node:crypto';
import { constants, copyFile, link, lstat, mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Refusal } from '../../contract/refusal.ts';
import { SAMPLE_GAME } from './init/sample-game.ts';
import { type ProjectSurvey, surveyProject } from './init/survey.ts';
import { testFiles } from './init/test-files.ts';

const SAMPLE = 'game.sim.ts';

export interface InitResult {
  readonly written: string[];
  readonly kept: string[];
  /** What `check` can be given. */
  readonly games: string[];
  readonly survey: ProjectSurvey;
}

/** Writes a first simulation and a test for the project's runner, and keeps whatever is there. Paths start with `folder`. */
export async function init(folder: string): Promise<InitResult> {
  const survey = surveyProject(folder);
  const games = [...(survey.page ? [survey.page] : []), SAMPLE];
  const written: string[] = [];
  const kept: string[] = [];
  for (const [name, text] of Object.entries({ [SAMPLE]: SAMPLE_GAME, ...testFiles(survey, games) })) {
    const path = join(folder, name);
    try {
      await mkdir(folder, { recursive: true });
      ((await writeNew(path, text)) ? written : kept).push(path);
    } catch (cause) {
      const why = (cause as Error).message;
      throw new Refusal(`Cannot write ${path} (${why}). Run init in a folder you can write to.`, { cause });
    }
  }
  return { written, kept, games: games.map((name) => join(folder, name)), survey };
}

/** False if the name is taken. A rename would replace what is there; a hard link is as atomic, and does not. */
async function writeNew(path: string, text: string): Promise<boolean> {
  if (await lstat(path).catch(() => undefined)) return false;
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    await writeFile(draft, text, { flag: 'wx' });
    // FAT and some network drives have no hard links. An exclusive copy also refuses a name that is taken.
    await link(draft, path).catch(() => copyFile(draft, path, constants.COPYFILE_EXCL));
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  } finally {
    await rm(draft, { force: true });
  }
}
