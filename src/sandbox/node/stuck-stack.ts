import type { Debugger } from 'node:inspector';
import { setTimeout as delay } from 'node:timers/promises';

/** Enough for one to fall outside a function that takes most of the loop's time. */
const SAMPLES = 40;
/** A thread that is waiting, and not running, never pauses. */
const PAUSE_MS = 1000;

const isSameFunction = (a: Debugger.CallFrame, b: Debugger.CallFrame | undefined) =>
  JSON.stringify(a.functionLocation) === JSON.stringify(b?.functionLocation);

/** The calls that every sample is inside. The innermost of them has the loop, and is taken at its earliest line. */
function commonFrames(samples: Debugger.CallFrame[][]): Debugger.CallFrame[] {
  const stacks = samples.map((frames) => frames.toReversed());
  const [first = []] = stacks;
  const differs = first.findIndex((frame, depth) =>
    stacks.some((stack) => !isSameFunction(frame, stack[depth])),
  );
  return first
    .slice(0, differs < 0 ? undefined : differs)
    .map((frame, depth) =>
      stacks.reduce((earliest, stack) => {
        const other = stack[depth] as Debugger.CallFrame;
        return other.location.lineNumber < earliest.location.lineNumber ? other : earliest;
      }, frame),
    )
    .reverse();
}

/** Where the main thread is stuck, in the form of an error's stack. For a worker thread to call. */
export async function stuckStack(): Promise<string | undefined> {
  const session = new (await import('node:inspector')).Session();
  session.connectToMainThread();
  const files = new Map<string, string>();
  session.on('Debugger.scriptParsed', ({ params }) => files.set(params.scriptId, params.url));
  session.post('Debugger.enable');
  const samples: Debugger.CallFrame[][] = [];
  while (samples.length < SAMPLES) {
    const paused = new Promise<Debugger.CallFrame[]>((resolve) =>
      session.once('Debugger.paused', ({ params }) => resolve(params.callFrames)),
    );
    session.post('Debugger.pause');
    const frames = await Promise.race([paused, delay(PAUSE_MS)]);
    if (!frames) break;
    samples.push(frames);
    session.post('Debugger.resume');
    await delay(2);
  }
  const lines = commonFrames(samples).map(
    ({ location: { scriptId, lineNumber, columnNumber = 0 } }) =>
      `    at ${files.get(scriptId) || 'node:eval'}:${lineNumber + 1}:${columnNumber + 1}`,
  );
  return lines.length > 0 ? lines.join('\n') : undefined;
}
