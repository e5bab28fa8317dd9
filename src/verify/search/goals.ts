import type { SimulationInfo } from '../../contract/validate.ts';
import type { GoalResult } from '../results/reach.ts';
import { listed } from '../results/wording.ts';
import type { SearchState } from './state.ts';

export function listGoals({ goals }: SimulationInfo, { goalFrames }: SearchState): GoalResult[] {
  return goals.map((name) => {
    const frame = goalFrames.get(name);
    return frame === undefined ? { name, reached: false } : { name, reached: true, frame };
  });
}

/** Why a match would not be what the user asked for, if so. */
export function describeMissedGoals(goals: readonly GoalResult[]): string | undefined {
  const missed = goals.filter(({ reached }) => !reached).map(({ name }) => JSON.stringify(name));
  if (missed.length === 0) return undefined;
  return `no case reached the ${missed.length === 1 ? 'goal' : 'goals'} ${listed(missed)}`;
}
