/** Stands in for a child process: it is bundled once, and evaluated in a new `node:vm` context for each runner. */

import type { ExploreRequest } from '../../src/protocol/exploration.ts';
import { answer, type LoadRequest, type PlayRequest } from '../../src/protocol/messages.ts';
import type { Place } from '../../src/protocol/places.ts';
import { POSITION, readPosition } from '../../src/protocol/position.ts';
import type { Sampler } from '../../src/protocol/runner.ts';
import type { Crash } from '../../src/protocol/trace.ts';
import { answerExploreRequest } from '../../src/sandbox/explore/requests.ts';
import { packSave, unpackSave } from '../../src/sandbox/node/packed-saves.ts';
import { createSampler } from '../../src/sandbox/sampler.ts';
import { Sandbox } from '../../src/sandbox/sandbox.ts';
import { installPlace, installRandomness, installTime } from './realm-globals.ts';

export interface RealmSettings {
  /** Seeds its randomness, and is its `process.pid`. */
  readonly id: number;
  readonly startMs: number;
  readonly place: Place | undefined;
  /** Evaluating fast-check is slow, so a realm that does not sample is given the test's own. */
  readonly fastCheck: unknown;
  evaluateGame(): (fastCheck: unknown) => Promise<{ default?: unknown }>;
  /** `structuredClone`, with the copy made of the realm's own objects. */
  clone<Value>(value: Value): Value;
  nextTurn(callback: () => void): void;
  onLost(crash: Crash): void;
  /** The test's clock, and what moves it on. */
  readonly clock: { nowMs(): number; spend(ms: number): void };
}

export type RealmRequest =
  LoadRequest | PlayRequest | ExploreRequest | { type: keyof Sampler; argument?: unknown };

/** Far quicker than the first call of `clone`, which most realms then never need. */
function copyRequest(value: unknown): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return Array.from(value, copyRequest);
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, copyRequest(field)]));
}

/** Gives the function that answers requests. */
export function start(settings: RealmSettings) {
  const position = new Int32Array(POSITION.words);
  const strays: unknown[] = [];
  const tick = installTime(settings.startMs, (error) => strays.push(error));
  installRandomness(settings.id);
  installPlace(settings.place);
  const lose = (kind: Crash['kind'], message: string) => {
    settings.onLost({ kind, message, ...readPosition(position) });
    throw new Error(message);
  };
  Object.assign(globalThis, {
    structuredClone: settings.clone,
    setImmediate: (callback: () => void) => settings.nextTurn(callback),
    spend: settings.clock.spend,
    hang: () => lose('hung', 'no answer'),
    process: { pid: settings.id, exit: (code: number) => lose('exited', `exit code ${code}`) },
  });
  const sandbox = new Sandbox({
    position,
    nowMs: settings.clock.nowMs,
    packSave,
    unpackSave: (bytes) => structuredClone(unpackSave(bytes)),
    async nextTurn() {
      await new Promise<void>(settings.nextTurn);
      tick();
    },
    rethrowStray() {
      if (strays.length > 0) throw strays.splice(0)[0];
    },
    importGame: async () => settings.evaluateGame()(settings.fastCheck ?? (await import('fast-check'))),
  });

  return (sent: RealmRequest) =>
    answer(async () => {
      // The probes would take the test's frames for the game's, so those have to leave the stack first.
      const request = copyRequest(await sent) as RealmRequest;
      if (request.type === 'load') return sandbox.load(request);
      if (request.type === 'play') return sandbox.play(request);
      if (['explore', 'survey', 'shortcut'].includes(request.type))
        return answerExploreRequest(sandbox.loaded, request);
      const sampler = createSampler(await import('fast-check'), sandbox.simulation);
      return sampler[request.type](request.argument as never);
    });
}
