import type { Trace } from '../../protocol/trace.ts';
import { isObject } from '../../state/kinds.ts';
import { formatPath } from '../../state/path.ts';
import { describeAnswer, hasSides, isPair, readAnswer, refuseUnseen } from '../rule-answer.ts';
import { KeptPairs } from './kept-pairs.ts';
import type { Playback } from './playback.ts';

const MOST_SEARCHED = 1000;

/** The path of one of these objects among the world's shallowest. */
function findInWorld(world: unknown, wanted: readonly unknown[]): string | undefined {
  const paths = new Map<object, string[]>(isObject(world) ? [[world, []]] : []);
  for (const [object, path] of paths) {
    if (wanted.includes(object)) return formatPath(path);
    const fields =
      Array.isArray(object) || ArrayBuffer.isView(object) ? {} : Object.getOwnPropertyDescriptors(object);
    for (const [key, { value }] of Object.entries<PropertyDescriptor>(fields))
      if (isObject(value) && !paths.has(value) && paths.size < MOST_SEARCHED)
        paths.set(value, [...path, key]);
  }
  return undefined;
}

/** Asks a property of a world that will not be played on. */
export async function askProperty(
  playback: Playback,
  name: string,
  world: unknown,
): Promise<Pick<Trace, 'violations' | 'hasCompared'>> {
  const { frame, script, simulation } = playback;
  const rule = `the property "${name}"`;
  playback.enter('properties');
  const answer = readAnswer(rule, await simulation.properties?.[name]?.(world));
  const { value, pairs, holds } = answer;
  for (const pair of pairs) refuseUnseen(rule, pair);
  if (holds) return pairs.length > 0 ? { hasCompared: [[name, hasSides(answer)]] } : {};
  const violation = { frame, invariant: name, returned: describeAnswer(answer) };
  if (!isPair(value)) return { violations: [violation] };
  const kept = new KeptPairs();
  if (script.keep) kept.add(frame, value, false);
  const inWorld = script.keep && findInWorld(world, [value.expected, value.actual]);
  return { violations: [{ ...violation, pairs: kept.kept, ...(inWorld !== undefined && { inWorld }) }] };
}
