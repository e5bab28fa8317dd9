import type { AnyNode } from 'acorn';
import { CODE_GLOBALS, HITS, MARK_GLOBAL } from '../protocol/counters.ts';
import { IMPORT_GLOBAL } from '../protocol/experiment.ts';
import type {
  Block,
  CodeMap,
  CodeSource,
  CodeStatement,
  FieldWrite,
  HiddenWrite,
} from '../verify/reach/code-map.ts';
import { Bindings } from './bindings.ts';
import { exposeClosures } from './closures.ts';
import { keepEvalNames } from './direct-eval.ts';
import { Edits } from './edits.ts';
import { findFieldWrites } from './field-writes.ts';
import { keepTexts } from './function-texts.ts';
import { findHiddenWrites } from './hidden-writes.ts';
import { type Host, keepOwnNames } from './module-names.ts';
import { exposeVariables } from './module-variables.ts';
import { findNameReads } from './name-reads.ts';
import { findNamedDates } from './named-dates.ts';
import { exposeTopLevel } from './page-variables.ts';
import type { ParsedScript } from './script.ts';
import { describeFlow, findSources } from './sources.ts';
import { isDirective, mayWrite } from './syntax.ts';
import { findTimings } from './timings.ts';
import { ValueFlow } from './value-flow.ts';

/** What a script is changed for. */
export interface Instrumenting {
  /** A script of a `page` runs as it is served. Any other goes into a bundle. */
  readonly host: Host | 'page';
  /** For `reach`, a block sets its counter. For `probes`, it reports to the `code` probes, as does every write. */
  readonly counts?: 'reach' | 'probes' | undefined;
  /** For the `modules` probes: all of them, or for `own-state` those that hold no timings. */
  readonly variables?: 'all' | 'own-state' | undefined;
  /** The sandbox is to decide when each `import()` ends. */
  readonly watchesImports?: boolean;
  /** It will be minified, and its functions are then to have that text. */
  readonly isMinified?: boolean | undefined;
}

/** Where one script's numbers begin, and the calls in it that get marks. */
interface Numbering {
  readonly firstBlock: number;
  /** Each with its number. A call that leads to several sources has 0. */
  readonly marks: Map<AnyNode, number>;
}

/** Numbers the blocks and the sources of all the user's scripts together, and makes every change to a script. */
export class Instrumenter {
  readonly map = {
    blocks: [] as Block[],
    statements: [] as CodeStatement[],
    sources: [] as CodeSource[],
    nameReads: [] as CodeStatement[],
    dates: [] as number[],
    hiddenWrites: [] as HiddenWrite[],
    fieldWrites: [] as FieldWrite[],
  } satisfies CodeMap;
  private readonly numberings = new Map<ParsedScript, Numbering>();

  /** Any other script can be changed too, but gets no counters. */
  constructor(scripts: readonly ParsedScript[]) {
    const { blocks, statements, sources, nameReads, hiddenWrites, fieldWrites } = this.map;
    const bindings = new Bindings(scripts);

    for (const script of scripts) {
      const firstBlock = blocks.length;
      const add = <Item extends { block: number }>(list: Item[], items: readonly Item[]) => {
        for (const item of items) list.push({ ...item, block: firstBlock + item.block });
      };
      for (const block of script.blocks)
        blocks.push({ ...block, parent: block.parent === undefined ? undefined : firstBlock + block.parent });
      add(statements, script.statements);
      this.map.dates.push(...findNamedDates(script, bindings));
      this.numberings.set(script, { firstBlock, marks: new Map() });
      add(nameReads, findNameReads(script, bindings));
      add(hiddenWrites, findHiddenWrites(script));
      add(fieldWrites, findFieldWrites(script));
    }
    let lastMark = 0;
    let flows: ValueFlow | undefined;
    const idOf = ({ script, block }: { script: ParsedScript; block: number }) =>
      (this.numberings.get(script) as Numbering).firstBlock + block;
    const found = new Map(scripts.map((script) => [script, findSources(script, bindings)]));
    const sourceNodes = new Set([...found.values()].flat().map(({ node }) => node));
    for (const [script, { firstBlock }] of this.numberings) {
      for (const { source, node } of found.get(script) ?? []) {
        const own = { ...source, block: firstBlock + source.block };
        if (source.isHandedOn || (source.kind !== 'ambient-random' && source.kind !== 'wall-clock')) {
          sources.push(own);
          continue;
        }
        flows ??= new ValueFlow(scripts, bindings, sourceNodes);
        const flow = flows.follow({ script, node });
        sources.push(...describeFlow(own, flow, idOf));
        // A helper's calls differ by their callers, so those get the marks. One that may read nothing would leave its mark over.
        const isSure = flow.calls.length === 0 || blocks[own.block]?.kind === 'function';
        for (const call of flow.calls.length > 0 ? flow.calls : [{ script, node }]) {
          const { marks } = this.numberings.get(call.script) as Numbering;
          marks.set(call.node, isSure && !marks.has(call.node) ? ++lastMark : 0);
        }
      }
    }
  }

  private count(script: ParsedScript, edits: Edits, forProbes: boolean): void {
    const { firstBlock, marks } = this.numberings.get(script) as Numbering;
    for (const { node, holder, block } of forProbes ? script.uses : []) {
      // After `a++` a line may begin with a bracket, which would now call the result.
      const isUnended = holder.type === 'ExpressionStatement' && holder.end === node.end;
      if (block !== undefined && mayWrite(node))
        edits.wrap(node, `${CODE_GLOBALS.wrote}(`, isUnended ? ');' : ')');
    }
    for (const [call, number] of forProbes ? [] : marks) {
      if (number === 0 || !('callee' in call)) continue;
      const last = call.arguments.at(-1);
      // Not after a trailing comma, nor in `new Date` with no brackets.
      if ((last ? /^[\s)]+$/ : /\(\)$/).test(script.code.slice((last ?? call.callee).end, call.end)))
        edits.insert(call.end - 1, `${last ? ',' : ''}...${MARK_GLOBAL}(${number})`);
    }
    for (const counter of script.counters) {
      const hit = `${HITS}[${firstBlock + counter.block}]=1`;
      if (counter.form === 'first') edits.insert(counter.start, `;${hit};`);
      else if (counter.form === 'statement') edits.wrap(counter, `{${hit};`, '}');
      else if (counter.form === 'expression') edits.wrap(counter, `(${hit},`, ')');
      else if (!forProbes) edits.wrap(counter, '', `else{${hit}}`);
    }
  }

  /** Every line keeps its number. It gives a source map if the script has one. */
  instrument(script: ParsedScript, how: Instrumenting): { code: string; map: string | undefined } {
    const { host, counts, isMinified } = how;
    const edits = new Edits(script.code, script.form === 'handler');
    const isOwn = host === 'page' || host.isOwn;
    let opening = '';
    if (host !== 'page') opening += keepOwnNames(script, edits, host);
    else if (script.form !== 'handler') opening += exposeTopLevel(script, edits);
    if (host === 'page' && isMinified && script.form === 'module') keepEvalNames(script, edits);
    for (const { node } of how.watchesImports && isOwn ? script.uses : []) {
      if (node.type !== 'ImportExpression') continue;
      // A browser runs a module as soon as it has it, so there the import itself has to wait for its turn.
      const parameters = node.options ? '(a,b)' : '(a)';
      const keyword = { start: node.start, end: node.start + 'import'.length };
      if (host === 'page') edits.replace(keyword, `${IMPORT_GLOBAL}(${parameters}=>import${parameters})`);
      else edits.wrap(node, `${IMPORT_GLOBAL}(`, ')');
    }
    if (counts && this.numberings.has(script)) this.count(script, edits, counts === 'probes');
    if (how.variables === 'all') exposeVariables(script, edits, new Set());
    else if (how.variables && isOwn) exposeVariables(script, edits, findTimings(script));
    if (isOwn && !isMinified)
      opening += keepTexts(script, edits, host === 'page' ? new Set() : exposeClosures(script, edits));
    const first = script.program.body.find((statement) => !isDirective(statement));
    if (first && opening) edits.open(first.start, `;${opening}`);
    return edits.apply(script.map);
  }
}
