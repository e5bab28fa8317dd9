interface Task {
  readonly name: string;
  readonly suite?: Task;
}

/** What the runners pass to a test: vitest a `task`, and node:test a `fullName`. */
interface TestContext {
  readonly task?: Task;
  readonly fullName?: string;
}

/** Control characters are spelt out, so that the command is one line. */
function literally(text: string): string {
  return text
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/[\p{Cc}\p{Cs}]/gu, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const namesOf = ({ name, suite }: Task): string[] => (suite ? [...namesOf(suite), name] : [name]);

/**
 * A regular expression for the running test and no other. The runners match it anywhere in a name that starts with
 * those of the `describe` blocks around the test, so it has to hold them all.
 */
export function runningTestPattern(name: string, context: unknown): string {
  const { task, fullName } = (context ?? {}) as TestContext;
  // vitest 4 joins the names with a space, and vitest 5 with " > ".
  if (task) return `^${namesOf(task).map(literally).join(' (> )?')}$`;
  // Node 20 matches the test's own name alone.
  if (fullName !== undefined) return `^${literally(name)}$`;
  // Jest passes nothing. Among concurrent tests its current name may be another's.
  const current: unknown = Reflect.get(globalThis, 'expect')?.getState?.().currentTestName;
  const isOurs = typeof current === 'string' && ` ${current}`.endsWith(` ${name}`);
  return isOurs ? `^${literally(current).replaceAll(' > ', ' (> )?')}$` : `(^| )${literally(name)}$`;
}
