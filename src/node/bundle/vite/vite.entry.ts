/**
 * A process of its own for Vite: a configuration may print, change the environment, or never let a process end. All that it
 * writes goes into an overlay. Its server is never closed, which would run each plugin's `closeBundle`.
 */

import { mkdirSync } from 'node:fs';
import { register } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { noReads, stampOf, trackReads } from '../../files/reads.ts';
import { describeBuildFailure } from '../load-errors.ts';
import { buildIntoOverlay } from './build.ts';
import { Overlay } from './overlay/overlay.ts';
import { directly, redirectFs } from './overlay/redirect-fs.ts';
import type { ViteAnswer, ViteRequest } from './program.ts';
import { ReleaseSteps } from './release-steps.ts';
import { startServer } from './server.ts';
import { leaveTestEnvironment } from './test-environment.ts';
import { transformModules } from './transform.ts';

const [folder, importHooks] = process.argv.splice(2) as [string, string];
const overlay = new Overlay(folder);
const temporary = join(folder, 'tmp');
const { TMPDIR, TEMP } = process.env;
const { exit } = process;
mkdirSync(temporary, { recursive: true });
// Plugins hand temporary files to other programs, so those have to be where they seem to be.
Object.assign(process.env, { TMPDIR: temporary, TEMP: temporary });
register(pathToFileURL(importHooks), { data: folder });
redirectFs(overlay);

async function run({ setup, file, builds }: ViteRequest): Promise<ViteAnswer> {
  let stage: 'config' | 'modules' = builds ? 'modules' : 'config';
  try {
    if (builds) {
      const steps = new ReleaseSteps();
      await leaveTestEnvironment(builds.tests ?? { ...setup, configFile: false }, file);
      return { program: (await buildIntoOverlay(setup, file, overlay, steps)) ?? null };
    }
    const vite = await startServer(setup, file, overlay);
    stage = 'modules';
    const modules = await transformModules(vite, file);
    const { metaEnv, globals, conditions } = vite;
    return { program: { ...modules, env: { ...process.env, TMPDIR, TEMP }, metaEnv, globals, conditions } };
  } catch (error) {
    return { stage, error: describeBuildFailure(error) };
  }
}

/** A file that a plugin has written is watched as it is on the disk. */
function onDisk([file, stamp]: [string, string]): [string, string] {
  return directly(() => [file, overlay.forReading(file) === file ? stamp : stampOf(file)]);
}

process.once('message', async (request: ViteRequest) => {
  const reads = noReads();
  const answer = await trackReads(reads, () => run(request));
  process.send?.({ ...answer, stamps: [...reads.files].map(onDisk) });
});
// Also keeps the process alive until its answer has been read.
process.on('disconnect', () => exit());
