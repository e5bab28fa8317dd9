import type { AnyNode, Program } from 'acorn';
import { CODE_GLOBALS, COUNTER_MARK, HITS, MARK_GLOBAL } from '../../protocol/counters.ts';
import { IMPORT_GLOBAL } from '../../protocol/experiment.ts';
import { VARIABLES_GLOBAL } from '../../protocol/page.ts';
import type { FindOrigin } from '../bundle/coverage/origins.ts';
import { forEachChild, isDirective, keyOf } from '../bundle/coverage/syntax.ts';
import type { Insertion } from '../bundle/insertions.ts';

/** What comes before a function that holds a whole game: nothing, or a wait for the page to load. */
const STARTS_GAME =
  /^[\s(!;+~]*(async\s*)?$|onload\s*=|["'](load|DOMContentLoaded)["']|^(\$|jQuery)\(\s*$|\.ready\(\s*$/;

/** A worker may load the same script, and has none of the sandbox's globals. */
const WITHOUT_SANDBOX = `(globalThis.${HITS}=[],globalThis.${MARK_GLOBAL}=()=>[],globalThis.${IMPORT_GLOBAL}=globalThis.${CODE_GLOBALS.wrote}=(value)=>value,()=>{})`;

function forEachNode(root: AnyNode, visit: (node: AnyNode) => void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    visit(node);
    forEachChild(node, (child) => pending.push(child));
  }
}

/** The files that a script imports by a fixed, relative address. */
export function importsOf(program: Program): string[] {
  const found: string[] = [];
  forEachNode(program, (node) => {
    const source = 'source' in node && node.source?.type === 'Literal' && String(node.source.value);
    if (source && /^\.{0,2}\//.test(source)) found.push(source);
  });
  return found;
}

/** Makes each `import()` wait for its turn, as all loading does: `import(x)` becomes `helioImport((a)=>import(a))(x)`. */
export function watchImports(program: Program): Insertion[] {
  const insertions: Insertion[] = [];
  forEachNode(program, (node) => {
    if (node.type !== 'ImportExpression') return;
    const parameters = node.options ? '(a,b)' : '(a)';
    insertions.push(
      { offset: node.start, text: `${COUNTER_MARK}${IMPORT_GLOBAL}(${parameters}=>` },
      { offset: node.start + 'import'.length, text: `${COUNTER_MARK}${parameters})` },
    );
  });
  return insertions;
}

type Reader = readonly [name: string, expression: string];

function declaredIn(body: readonly AnyNode[], findOrigin: FindOrigin): Reader[] {
  return body.flatMap((statement) => {
    const node = statement.type === 'ExportNamedDeclaration' ? statement.declaration : statement;
    return (node?.type === 'VariableDeclaration' ? node.declarations : []).flatMap(({ id }): Reader[] => {
      const origin = findOrigin(id.start);
      return origin && id.type === 'Identifier' ? [[origin.name ?? id.name, id.name]] : [];
    });
  });
}

/** `window.score = 0`, and the `score = 0` by which a classic script makes a global too. */
function assignedGlobals(program: Program, findOrigin: FindOrigin): Reader[] {
  const [assigned, declared] = [new Set<string>(), new Set<string>()];
  forEachNode(program, (node) => {
    const names = node.type === 'VariableDeclarator' ? [node.id] : 'params' in node ? node.params : [];
    for (const name of names) if (name.type === 'Identifier') declared.add(name.name);
    if (node.type !== 'AssignmentExpression' || !findOrigin(node.start)) return;
    const { left } = node;
    const owner = left.type === 'MemberExpression' && left.object.type === 'Identifier' && left.object.name;
    if (left.type === 'Identifier' && program.sourceType === 'script') assigned.add(left.name);
    else if (owner === 'window' || owner === 'globalThis') assigned.add(`.${keyOf(left as never)}`);
  });
  const names = [...assigned].filter((name) => !declared.has(name)).map((name) => name.replace('.', ''));
  return names.filter((name) => /^[\w$]+$/.test(name)).map((name) => [name, `globalThis.${name}`]);
}

function wrappedGame(code: string, statement: AnyNode): AnyNode[] | undefined {
  let outermost: AnyNode | undefined;
  if (statement.type === 'ExpressionStatement') {
    forEachNode(statement, (node) => {
      if ('params' in node && node.end - node.start > (outermost ? outermost.end - outermost.start : 0))
        outermost = node;
    });
  }
  if (!outermost || !('params' in outermost) || outermost.body.type !== 'BlockStatement') return undefined;
  return STARTS_GAME.test(code.slice(statement.start, outermost.start)) ? outermost.body.body : undefined;
}

/** Hands the sandbox a way to read the variables of the top level, and of a function that is wrapped around the game. */
export function exposeTopLevel(
  code: string,
  program: Program,
  name: string,
  findOrigin: FindOrigin,
): Insertion[] {
  const handOver = (body: readonly AnyNode[], more: readonly Reader[], fallback = ''): Insertion[] => {
    const first = body.find((statement) => !isDirective(statement));
    const readers = [...new Map([...more, ...declaredIn(body, findOrigin)])].map(
      ([key, value]) => `["${key}"]:()=>${value}`,
    );
    const script = JSON.stringify(name.replace(/[;<]/g, '_'));
    const text = `${COUNTER_MARK};(globalThis.${VARIABLES_GLOBAL}${fallback})(${script},{${readers.join()}});`;
    return first ? [{ offset: first.start, text }] : [];
  };
  const wrapped = program.body.map(
    (statement) => findOrigin(statement.start) && wrappedGame(code, statement),
  );
  return [
    ...handOver(program.body, assignedGlobals(program, findOrigin), `??=${WITHOUT_SANDBOX}`),
    ...wrapped.flatMap((body) => (body ? handOver(body, []) : [])),
  ];
}
