import { dirname, resolve } from 'node:path';
import { Refusal } from '../contract/refusal.ts';
import { nameRule } from '../contract/simulation.ts';
import { failureOf, readBaseline, type StoredFault, writeBaseline } from '../node/files/baseline-file.ts';
import { readText } from '../node/files/replay-files.ts';
import { pathToModule } from '../node/files/replay-folder.ts';
import { shownPath } from '../node/files/source-lines.ts';
import type { SearchReport } from '../verify/check.ts';
import type { Context } from '../verify/context.ts';
import { Baseline } from '../verify/faults/baseline.ts';
import type { FailureStore } from '../verify/faults/store.ts';
import type { Failed } from '../verify/results/report.ts';
import type { ResolvedCheckOptions } from '../verify/settings.ts';

const USUAL_FILE = 'helio-baseline.json';

type Search = (store: FailureStore, known?: Baseline) => Promise<SearchReport>;

const quoteLine = (name: string, text = '') => `${name}: ${text.trim().slice(0, 100)}`;

/** Whether the line that an entry quotes is still in its file. */
function hasItsLine({ lines }: Context, { at }: StoredFault): boolean {
  const [name = ''] = at?.split(': ') ?? [];
  return at === undefined || lines.lines(lines.fileNamed(name)).some((text) => quoteLine(name, text) === at);
}

async function entryFor(
  { info, lines }: Context,
  module: string,
  fault: Failed,
  key: string,
): Promise<StoredFault> {
  const { check, cause, invariant, reason = '', thrownAt, replay } = fault;
  const { file, line = 0 } = cause?.via ?? cause ?? thrownAt ?? {};
  const at = file && { at: quoteLine(lines.nameOfFile(file), lines.lines(file)[line - 1]) };
  const summary =
    cause?.summary ?? (invariant === undefined ? reason : `${nameRule(check, invariant)} broke`);
  const { module: _, ...failure } = replay ? JSON.parse(await readText(replay)) : {};
  return { simulation: info.name, module, ...at, check, summary, key, ...(replay && { failure }) };
}

/** Makes a search go by the baseline that the options name, if they do. To update it, every fault counts as known. */
export async function searchWithBaseline(
  context: Context,
  simulationPath: string,
  options: ResolvedCheckOptions,
  store: FailureStore,
  search: Search,
): Promise<SearchReport> {
  const { updateBaseline: updates = false, baseline: path = updates ? USUAL_FILE : undefined } = options;
  if (path === undefined) return search(store);
  if (options.bail) throw new Refusal('`bail` would stop at a fault of the baseline: leave one of them out.');
  const file = shownPath(path);
  const module = pathToModule(dirname(resolve(path)), simulationPath);
  const isOwn = (entry: StoredFault) => entry.simulation === context.info.name || entry.module === module;
  const entries = (await readBaseline(file, updates)).filter(isOwn);
  const baseline = await Baseline.open(context, entries, updates);
  // Another fix can spoil an entry's case. A search that then misses its fault says nothing of it.
  const doubted = new Set<StoredFault>();
  const stored = entries.flatMap((entry) => {
    const saved = failureOf(entry, file);
    const onNoVerdict = (why: string) => {
      if (!hasItsLine(context, entry)) return [];
      doubted.add(entry);
      return [
        `the case of \`${entry.at ?? entry.summary}\` in ${file} no longer plays: ${why}; delete that entry if its fault is fixed`,
      ];
    };
    return saved ? { file, saved, onNoVerdict } : [];
  });
  const failures = async () => [...stored, ...(await store.failures())];
  const report = await search({ failures, saveFailure: store.saveFailure.bind(store) }, baseline);
  for (const fault of [...report.faults, ...report.checks])
    if ('replay' in fault && fault.replay === file) delete fault.replay;
  const isWhole = report.stopped !== 'interrupted';
  const { fixed, untested } = baseline.sortLeft(
    isWhole ? report.checks : [],
    context.holding.vouched,
    doubted,
  );
  if (updates && isWhole) {
    const found = Array.from(
      baseline.found,
      ([fault, { key, entry }]) => entry ?? entryFor(context, module, fault, key),
    );
    const others = (await readBaseline(file, true)).filter((entry) => !isOwn(entry));
    await writeBaseline(file, [...others, ...untested, ...(await Promise.all(found))]);
  }
  const gone = fixed.map(({ check, summary, at }) => ({ check, summary, ...(at && { at }) }));
  return { ...report, baseline: { file, ...(updates && isWhole && { updated: true }), fixed: gone } };
}
