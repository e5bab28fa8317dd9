/** A process of its own for Vite: a configuration may print, change the environment, or never let a process end. */

import { noReads, trackReads } from '../../files/reads.ts';
import { describeBuildFailure } from '../load-errors.ts';
import { buildInMemory } from './build.ts';
import type { ViteAnswer, ViteRequest } from './program.ts';
import { startServer } from './server.ts';
import { transformModules } from './transform.ts';

async function run({ setup, file, builds }: ViteRequest): Promise<ViteAnswer> {
  let stage: 'config' | 'modules' = builds ? 'modules' : 'config';
  try {
    if (builds) return { program: (await buildInMemory(setup, file)) ?? null };
    const vite = await startServer(setup, file);
    stage = 'modules';
    const modules = await transformModules(vite, file);
    const { metaEnv, globals, conditions } = vite;
    return { program: { ...modules, env: process.env, metaEnv, globals, conditions } };
  } catch (error) {
    return { stage, error: describeBuildFailure(error) };
  }
}

process.once('message', async (request: ViteRequest) => {
  const reads = noReads();
  const answer = await trackReads(reads, () => run(request));
  process.send?.({ ...answer, stamps: [...reads.files] });
});
// Also keeps the process alive until its answer has been read.
process.on('disconnect', () => process.exit());
