import { formatLcov } from '../../report/lcov.ts';
import type { CodeReach } from '../../verify/reach/code-reach.ts';
import { writeReport } from './report-files.ts';

export function writeLcov(file: string, reaches: readonly CodeReach[]): Promise<void> {
  return writeReport('coverage', file, formatLcov(reaches));
}
