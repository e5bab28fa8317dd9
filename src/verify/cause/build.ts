import { isSameLine } from '../../protocol/holding.ts';
import { STRAIGHT } from '../../protocol/script.ts';
import type { Context } from '../context.ts';
import type { CodeMap } from '../reach/code-map.ts';
import type { Cause, Failed, Location } from '../results/report.ts';
import { type Experimenter, unlessUnprobed } from './experimenter.ts';
import { findParting, lineOf } from './parting.ts';

const WORDS = {
  minified: {
    summary:
      'the minified build plays differently: the state depends on the name or the text of a class or a function',
    fix: 'give each class a tag of its own, such as `static type = "Ship"`, or use `instanceof`',
  },
  production: {
    summary: 'the game plays differently when `NODE_ENV` is `production`',
    fix: 'let assertions, logging and other code for development only read the world',
  },
  both: {
    summary: 'the game plays differently when it is minified and `NODE_ENV` is `production`',
    fix: "keep the state from depending on a class's or a function's name, and let code for development only read the world",
  },
};

function onlyOf({ counterexample }: Experimenter) {
  const place = counterexample.trial.second?.place;
  return place?.kind === 'build' ? place.only : undefined;
}

/** For when there is no time to find the line. */
export const suspectBuild = (experimenter: Experimenter): Cause => ({
  kind: 'build',
  confirmed: false,
  ...WORDS[onlyOf(experimenter) ?? 'both'],
});

/** An import's blocks are not noted. So this is a read outside all functions, or else the only line that has one. */
function nameReadAtImport({ lines }: Context, { blocks, nameReads = [] }: CodeMap): Location | undefined {
  const isInFunction = (id: number | undefined): boolean => {
    const block = blocks[id ?? -1];
    return block !== undefined && (block.kind === 'function' || isInFunction(block.parent));
  };
  const isOnlyLine = new Set(nameReads.map(({ file, line }) => `${file}:${line}`)).size === 1;
  const read = nameReads.find(({ block }) => isOnlyLine || !isInFunction(block));
  return read && lines.location(read.file, read.line);
}

export async function explainBuild(experimenter: Experimenter, result: Failed): Promise<Cause | undefined> {
  const { context, counterexample } = experimenter;
  const { trial } = counterexample;
  const asWritten = { ...trial, second: { mode: STRAIGHT, place: { kind: 'process' } } } as const;
  if ((await experimenter.test(asWritten, { attempts: 1 })) !== 'agree') return undefined;
  const { branch, write, nameRead } = await findParting(experimenter, result);
  const code = await context.runners.probedCode().catch(unlessUnprobed);
  const readsName = (at: Location | undefined) =>
    code?.nameReads?.some(({ file, line }) => file === at?.file && line === at.line);
  // A name may be looked up or sorted by, and then the runs part only later and elsewhere.
  const byName =
    onlyOf(experimenter) === 'production'
      ? undefined
      : ([branch, write].find(readsName) ?? nameRead ?? (code && nameReadAtImport(context, code)));
  const line = byName ?? branch ?? write ?? result.thrownAt;
  if (branch && !isSameLine(branch, line)) result.branch = branch;
  return { ...suspectBuild(experimenter), confirmed: true, ...lineOf(line) };
}
