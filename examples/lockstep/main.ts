// Two peers on two engines play fixed-point Glimmer Isle in lockstep:
//   npx tsx examples/lockstep/main.ts [engine] [engine] [--frames N] [--fault FRAME]
import { parseArgs } from 'node:util';
import type { Engine } from '../../src/node/engines/engine.ts';
import { findEngine } from '../../src/node/engines/find.ts';
import { playMatch } from './match.ts';

async function engineNamed(name: string): Promise<Engine> {
  const status = await findEngine(name);
  if (!status.found) throw new Error(`${name} was not found: ${status.howToGet}.`);
  return status.engine;
}

function frameNumber(option: string, text: string, limit: number): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= limit) return Number(text);
  throw new Error(`--${option} takes a whole number from 1 to ${limit}, not ${JSON.stringify(text)}.`);
}

async function main(): Promise<number> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { frames: { type: 'string', default: '10000' }, fault: { type: 'string' } },
  });
  if (positionals.length > 2) throw new Error('Name at most two engines.');
  const frames = frameNumber('frames', values.frames, 1_000_000);
  const faultFrame = values.fault === undefined ? undefined : frameNumber('fault', values.fault, frames);
  const [first = 'node', second = 'quickjs'] = positionals;
  const engines = [await engineNamed(first), await engineNamed(second)] as const;

  const replies = await playMatch(engines, { frames, faultFrame });
  for (const [at, reply] of replies.entries()) {
    const label = engines[at]?.label;
    if (reply.kind === 'finished')
      console.log(`${label}: no drift in ${reply.frame} frames, digest ${reply.digest}`);
    if (reply.kind === 'drifted') console.log(`${label}: stopped, the peers drifted at frame ${reply.frame}`);
  }
  return replies.every((reply) => reply.kind === 'finished') ? 0 : 1;
}

process.exitCode = await main().catch((error: Error) => {
  console.error(error.message);
  return 2;
});
