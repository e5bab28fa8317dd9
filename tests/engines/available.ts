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

/**
 * The engine, whose `name` is what `--engines` takes. If it is missing the test is skipped, with a message,
 * or fails when HELIO_REQUIRE_ENGINES=1.
 */
export async function engineOrSkip(name: TestEngine, context: Pick<TestContext, 'skip'>): Promise<Engine> {
  const first = !statuses.has(name);
  if (first) statuses.set(name, find(name));
  const status = (await statuses.get(name)) as EngineStatus;
  if (status.found) return status.engine;
  const message = `${name} is missing: ${status.howToGet}`;
  if (process.env.HELIO_REQUIRE_ENGINES === '1') throw new Error(message);
  // Straight to the stream: reporters leave out a skipped test's note and its console.
  if (first) process.stderr.write(`Skipping tests, since ${message}\n`);
  return context.skip(message);
}
