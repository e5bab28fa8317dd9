import { cut } from '../report/text/visible.ts';
import { describeFaultBriefly, describeLocation, lineOfFault, MARKS } from '../report/text/wording.ts';
import type { Progress } from '../verify/results/report.ts';
import { count } from '../verify/results/wording.ts';

const ERASE_LINE = '\r\u001b[K';

function describeExploring({ exploredCases = 0, lines, news }: Progress): string {
  const ran = lines?.of ? `, ${lines.ran} of ${lines.of} lines` : '';
  return `exploring: ${count(exploredCases, 'case')}${ran}${news ? `, reached ${cut(news, 60)}` : ''}`;
}

function describe(progress: Progress): string {
  const { simulation, phase, cases, plannedCases, checks, frame } = progress;
  const name = cut(simulation, 40);
  if (phase === 'shrinking') return `${name}: shrinking the failure of ${checks.join()}`;
  if (phase === 'explaining') return `${name}: looking for the cause in ${checks.join()}`;
  const failed = checks.length > 0 ? `; failed so far: ${checks.join(', ')}` : '';
  if (phase === 'exploring') return `${name}: ${describeExploring(progress)}${failed}`;
  return `${name}: case ${cases}${plannedCases === undefined ? '' : ` of ${plannedCases}`}${frame ? `, frame ${frame}` : ''}${failed}`;
}

/** On a terminal, one line that is drawn again and again. Elsewhere, a plain line now and then. */
export class ProgressLine {
  private readonly onTerminal = process.stderr.isTTY === true && process.env.TERM !== 'dumb';
  private readonly everyMs = this.onTerminal ? 100 : 10_000;
  private shownMs = this.onTerminal ? 0 : Date.now();

  private faultsShown = 0;

  /** The search goes on past a fault, and nobody should have to wait for its end to hear of the first. */
  private showFaults({ faults = [] }: Progress): void {
    for (const fault of faults.slice(this.faultsShown).filter(({ known }) => !known)) {
      const parts = [
        `${MARKS[fault.verdict]} ${fault.check}`,
        describeLocation(lineOfFault(fault) ?? {}),
        describeFaultBriefly(fault),
      ];
      process.stderr.write(`${ERASE_LINE}${cut(parts.filter(Boolean).join('   '), 300)}\n`);
    }
    this.faultsShown = faults.length;
  }

  readonly show = (progress: Progress): void => {
    if (this.onTerminal) this.showFaults(progress);
    const isNews = this.onTerminal && progress.phase !== 'searching' && progress.phase !== 'exploring';
    if (!isNews && Date.now() - this.shownMs < this.everyMs) return;
    this.shownMs = Date.now();
    const text = describe(progress);
    process.stderr.write(
      this.onTerminal ? ERASE_LINE + text.slice(0, (process.stderr.columns || 80) - 1) : `${text}\n`,
    );
  };

  /** A line that stays, on a terminal or not. */
  say(text: string): void {
    this.clear();
    process.stderr.write(`${cut(text, 300)}\n`);
  }

  clear(): void {
    if (this.onTerminal) process.stderr.write(ERASE_LINE);
  }
}
