import type { CheckName } from '../../contract/simulation.ts';
import type { CaseDraw } from '../generate/case-draw.ts';
import { build } from './build.ts';
import type { CaseFacts, Check, Control, FollowUpContext, Plan, PlanContext, SecondRun } from './check.ts';
import { engines } from './engines.ts';
import { interleave } from './interleave.ts';
import { invariants } from './invariants.ts';
import { local } from './local.ts';
import { locale } from './locale.ts';
import { otherLocalOf } from './modes.ts';
import { pacing } from './pacing.ts';
import { freshProcess } from './process.ts';
import { properties } from './properties.ts';
import { repeat } from './repeat.ts';
import { restore } from './restore.ts';
import { view } from './view.ts';
import { wire } from './wire.ts';

export const CHECKS: Record<CheckName, Check> = {
  repeat,
  interleave,
  process: freshProcess,
  restore,
  pacing,
  locale,
  engines,
  invariants,
  local,
  view,
  wire,
  build,
  properties,
};

/** A second run in another process also differs whenever `process` does, and one as another player whenever `local` does. */
export function controlsOf(check: CheckName, second?: SecondRun): readonly Control[] {
  const { controls } = CHECKS[check];
  if (second?.place && check !== 'process') return [...new Set([...controls, 'process' as const])];
  return second && check !== 'local' && otherLocalOf(second.mode) !== undefined
    ? [...controls, 'local']
    : controls;
}

/** The checks in the order in which a case goes through them: `local` before the late joiners of `restore`. */
export function inPlayOrder(checks: readonly CheckName[]): CheckName[] {
  if (!checks.includes('local') || !checks.includes('restore')) return [...checks];
  const others = checks.filter((check) => check !== 'local');
  return (others as CheckName[]).toSpliced(others.indexOf('restore'), 0, 'local');
}

function planContext(stream: number, draw: CaseDraw, facts: CaseFacts): PlanContext {
  return { ...draw, ...draw.stream(stream), ...facts };
}

/** The second runs that a check wants for one case. Asking again gives the same again. */
export function planCheck(check: CheckName, draw: CaseDraw, facts: CaseFacts): Plan[] {
  return CHECKS[check].plan(planContext(CHECKS[check].stream, draw, facts));
}

/** The second runs that it wants besides, once the first run is known. */
export function planFollowUp(
  check: CheckName,
  draw: CaseDraw,
  facts: CaseFacts,
  seen: Omit<FollowUpContext, keyof PlanContext>,
): Plan[] {
  return CHECKS[check].followUp?.({ ...planContext(~CHECKS[check].stream, draw, facts), ...seen }) ?? [];
}
