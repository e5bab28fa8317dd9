import { Refusal } from '../contract/refusal.ts';
import { cut } from '../report/text/visible.ts';

/** The exit status of each outcome, the most important first. */
const USUAL = {
  refused: 2,
  diverged: 1,
  violated: 1,
  interrupted: 130,
  crashed: 3,
  inconclusive: 3,
  match: 0,
};

type Outcome = keyof typeof USUAL;

/** `git bisect run` skips a commit on 125, stops on 128 or more, and takes any other status but 0 for a bad commit. */
const FOR_BISECT = {
  interrupted: 130,
  diverged: 1,
  violated: 1,
  refused: 125,
  crashed: 125,
  inconclusive: 125,
  match: 0,
};

/** A message may quote a file, in which a name can have any length. */
const MESSAGE_LIMIT = 10_000;

let statuses: Record<Outcome, number> = USUAL;
const outcomes = new Set<string>();

export function exitForBisect(): void {
  statuses = FOR_BISECT;
}

/** Makes the command exit with the status for `outcome`, unless something more important has happened. */
export function exitWith(outcome: Outcome): void {
  outcomes.add(outcome);
  process.exitCode = Object.entries(statuses).find(([name]) => outcomes.has(name))?.[1];
}

export function forgetOutcomes(): void {
  outcomes.clear();
}

export function reportError(error: unknown): void {
  const refused = error instanceof Refusal;
  const text = refused
    ? cut(error.message, MESSAGE_LIMIT)
    : `an internal error, which is worth reporting: ${(error as Error)?.stack ?? error}`;
  process.stderr.write(`helio-verify: ${text}\n`);
  // Our own fault is no verdict on the game, and must not read as a divergence.
  exitWith(refused ? 'refused' : 'inconclusive');
}

/** Ctrl-C ends the work in good order. A second one does not wait for that. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => {
      if (controller.signal.aborted) process.exit(statuses.interrupted);
      exitWith('interrupted');
      controller.abort();
    });
  }
  return controller.signal;
}

/** Does the work for one file. One that is refused does not keep the others from being looked at. */
export async function attempt(signal: AbortSignal, work: () => Promise<void>): Promise<void> {
  if (signal.aborted) return;
  await work().catch((error) => (signal.aborted && error === signal.reason ? undefined : reportError(error)));
}

/** A reader that has seen enough, such as `head`, changes no verdict. Any other lost output is an error. */
export function onOutputError(error: NodeJS.ErrnoException): void {
  if (error.code !== 'EPIPE')
    reportError(new Refusal(`standard output cannot be written: ${error.message}.`));
}
