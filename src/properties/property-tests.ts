import { describeFailure } from './failure.ts';
import { readPlan, USUAL_RUNS } from './plan.ts';
import { declaringWith, type PropertyTests } from './property.ts';
import { runnerCommand } from './runner-command.ts';
import { findCounterexample } from './search.ts';
import { runningTestPattern } from './test-name.ts';

/** The `test` of vitest, Jest or node:test. */
type DeclareTest = (name: string, run: () => Promise<void>, timeoutMs?: number) => unknown;

const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * Makes each property a test. One that fails prints its shrunk case, and a command that goes straight to it.
 * `file` is the test file, for that command: `import.meta.url` or `__filename`.
 */
export function propertyTests(test: DeclareTest, file: string): PropertyTests {
  if (typeof test !== 'function' || typeof file !== 'string')
    throw new TypeError(
      "propertyTests needs your runner's `test` and the file: propertyTests(test, import.meta.url).",
    );
  const plan = readPlan(process.env);
  return declaringWith((property) => {
    async function run(): Promise<void> {
      // biome-ignore lint/complexity/noArguments: Jest takes a parameter for a callback, and vitest for a list of fixtures.
      const pattern = runningTestPattern(property.name, arguments[0]);
      const found = await findCounterexample(property, plan);
      if (!found) return;
      const command = runnerCommand(process, file, pattern);
      throw new Error(describeFailure(found, plan.seed, command, process.platform), { cause: found.error });
    }
    // A search with more cases than usual has no time limit.
    const timeoutMs = plan.runs > USUAL_RUNS ? Infinity : property.timeoutMs;
    test(property.name, run, Math.min(timeoutMs, LONGEST_TIMEOUT_MS));
  });
}
