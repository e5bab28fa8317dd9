import { newFaults } from '../verify/results/faults.ts';
import type { Report } from '../verify/results/report.ts';
import { cut, SENTENCE_LIMIT } from './text/visible.ts';
import { describeFaultBriefly, describeVerdict, lineOfFault } from './text/wording.ts';

const escapeAll = (text: string, special: RegExp) =>
  text.replace(special, (unit) => `%${unit.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`);

/** GitHub's workflow commands, one for each fault. `pathOf` gives a file's path in the repository. */
export function formatAnnotations(report: Report, pathOf: (file: string) => string): string[] {
  return newFaults(report).map((fault) => {
    const { file = report.file, line } = lineOfFault(fault) ?? {};
    const title = `${cut(report.simulation, 100)}: ${fault.check} ${describeVerdict(fault)}`;
    const properties = Object.entries({ file: pathOf(file), line, title })
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `${name}=${escapeAll(String(value), /[%\r\n:,]/g)}`);
    const sentences = [describeFaultBriefly(fault), ...(fault.cause ? [`Fix: ${fault.cause.fix}`] : [])];
    const message = sentences.map((sentence) => cut(sentence, SENTENCE_LIMIT)).join('\n');
    return `::error ${properties.join(',')}::${escapeAll(message, /[%\r\n]/g)}`;
  });
}
