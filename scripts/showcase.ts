/** The second half of `npm start`: finds a real fault in a game on a real physics library. */
import { check, formatReport } from 'helio-verify';
import { terminalOptions } from '../src/cli/output.ts';

console.log('A game on cannon-es that advances with world.fixedStep(). Is it deterministic?\n');
const report = await check(new URL('../fixtures/libraries/cannon-fixedstep.mjs', import.meta.url), {
  checks: ['repeat'],
});
console.log(formatReport(report, terminalOptions()));
// Finding the fault is what success means here.
process.exitCode = report.verdict === 'diverged' ? 0 : 1;
