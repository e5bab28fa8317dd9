import type { TestContext } from 'vitest';
import type { Engine, EngineStatus } from '../../src/node/engines/engine.ts';
import { ENGINE_NAMES, findEngine } from '../../src/node/engines/find.ts';

/** Every engine that the tests use. `node24` is the binary that HELIO_NODE24 names. */
export const TEST_ENGINES = [...ENGINE_NAMES, 'node24'] as const;

export type TestEngine = (typeof TEST_ENGINES)[number];

const statuses = new Map<TestEngine, Promise<EngineStatus>>();

async function find(name: TestEngine): Promise<EngineStatus> {
  const path = name === 'node24' ? process.env.HELIO_NODE24 : name;
  return path ? findEngine(path) : { name, found: false, howToGet: 'set HELIO_NODE24 to its path' };
}

const mentioned = new Set<string>();

/** For a test that needs a program. Without it the test is skipped, with a message, or fails when HELIO_REQUIRE_ENGINES=1. */
export function skipUnless(
  isFound: boolean,
  message: string,
  context: Pick<TestContext, 'skip'>,
): asserts isFound {
  if (isFound) return;
  if (process.env.HELIO_REQUIRE_ENGINES === '1') throw new Error(message);
  // Straight to the stream: reporters leave out a skipped test's note and its console.
  if (!mentioned.has(message)) process.stderr.write(`Skipping tests, since ${message}\n`);
  mentioned.add(message);
  context.skip(message);
}

/** The engine, whose `name` is what `--engines` takes. */
export async function engineOrSkip(name: TestEngine, context: Pick<TestContext, 'skip'>): Promise<Engine> {
  if (!statuses.has(name)) statuses.set(name, find(name));
  const status = (await statuses.get(name)) as EngineStatus;
  skipUnless(status.found, status.found ? '' : `${name} is missing: ${status.howToGet}`, context);
  return status.engine;
}
