import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import { Malformed } from '../../../contract/refusal.ts';
import { noAnswerIn } from '../../../protocol/messages.ts';
import { SlowImport } from '../../../verify/context.ts';
import { noteRead, noteStamps } from '../../files/reads.ts';
import { scratchFile } from '../../files/scratch.ts';
import { shownPath } from '../../files/source-lines.ts';
import { startProcess } from '../../process/supervisor.ts';
import { doesNotBuild } from '../load-errors.ts';
import { programFile } from '../own-programs.ts';
import type { BuiltPage, ViteAnswer, ViteProgram, ViteRequest } from './program.ts';

/** Runs the project's Vite once. Rejects with the signal's reason if that comes first. */
async function askVite<Result>(request: ViteRequest, limitMs: number, signal: AbortSignal): Promise<Result> {
  const { root, configFile } = request.setup;
  if (configFile) noteRead(configFile);
  const [program, importHooks] = await Promise.all([
    programFile('node/bundle/vite/vite.entry.ts'),
    programFile('node/bundle/vite/overlay/imports.entry.ts'),
  ]);
  const { child, exited, stop } = await startProcess({
    file: process.execPath,
    args: [program, scratchFile('overlay'), importHooks],
    cwd: root,
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  child.send(request, () => {});
  const answer = await Promise.race<ViteAnswer & { stamps?: [string, string][] }>([
    once(child, 'message', { signal }).then(
      ([message]) => message,
      (error) => Promise.reject(signal.reason ?? error),
    ),
    delay(limitMs, undefined, { ref: false }).then(() =>
      Promise.reject(new SlowImport(`Vite gave ${noAnswerIn(limitMs)}`)),
    ),
    exited.then(({ code, stderr }) => ({
      stage: 'config',
      error: `Vite ended with exit code ${code}${stderr && `, after printing: ${stderr.slice(-500)}`}`,
    })),
  ]).finally(stop);
  noteStamps(answer.stamps ?? []);
  if ('program' in answer) return answer.program as Result;
  if (answer.stage === 'modules') throw new Malformed(doesNotBuild(answer.error));
  throw new Malformed(
    `${configFile ? shownPath(configFile) : 'Vite'} does not load: ${answer.error.replace(/\.$/, '')}; correct that, or set HELIO_VITE_CONFIG to another file or to "none"`,
  );
}

export const runVite = askVite<ViteProgram>;

export const buildWithVite = askVite<BuiltPage | null>;
