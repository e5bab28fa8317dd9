import type { AnyNode, Program } from 'acorn';
import { type Context, walk } from 'zimmerframe';
import type { Block, BlockKind, CodeStatement } from '../verify/reach/code-map.ts';
import { blockKindOf } from './block-kinds.ts';
import { nameFunction } from './function-names.ts';
import { isGeneratedStatement, isWhollyGenerated, wrappedModule } from './generated.ts';
import { atOrigin, type FindOrigin } from './origins.ts';
import { type AnyFunction, entryOf, isDirective, type TextRange } from './syntax.ts';

/** A node, with its parent and the block that it is in. Outside the user's code there is no block. */
export interface Use {
  readonly node: AnyNode;
  readonly holder: AnyNode;
  readonly block: number | undefined;
}

/** A block's counter goes at `start`, or around a range: in braces, in parentheses, or after it as an `else`. */
export interface Counter extends TextRange {
  readonly block: number;
  readonly form: 'first' | 'statement' | 'expression' | 'else';
}

/** All that the one walk of a script finds. Its blocks are numbered from 0. */
export interface Outline {
  readonly blocks: Block[];
  readonly statements: CodeStatement[];
  /** Inner ones come first. */
  readonly counters: Counter[];
  /** Its nodes of the kinds in `USED`, in the order of the text. */
  readonly uses: Use[];
  /** The user's own. `text` is what `toString` gives of each. */
  readonly functions: (Use & { node: AnyFunction; name: string | undefined; text: TextRange })[];
}

const PARENT = Symbol();
type Linked = AnyNode & { [PARENT]?: AnyNode };

/** The node around this one, as the walk has noted it. */
export const parentOf = (node: Linked) => node[PARENT];

export const functionAround = (node: AnyNode | undefined): AnyNode | undefined =>
  !node || 'params' in node ? node : functionAround(parentOf(node));

/** Where the walk is. */
interface Position {
  readonly block: number | undefined;
  readonly name: string;
}

type Walk = Context<AnyNode, Position>;

const kinds = (list: string) => new Set(list.split(' '));

const USED = kinds(
  'CallExpression NewExpression MemberExpression ChainExpression AssignmentExpression UpdateExpression UnaryExpression BinaryExpression ImportExpression MetaProperty ClassBody Property PropertyDefinition',
);
/** A generator or an async function may never be resumed. */
const LEAVES = kinds(
  'ReturnStatement ThrowStatement BreakStatement ContinueStatement YieldExpression AwaitExpression',
);
const DOES_NOTHING = kinds(
  'BlockStatement EmptyStatement FunctionDeclaration ImportDeclaration ExportAllDeclaration',
);

/** What an `export` declares, if the statement is one. */
const declarationIn = (node: AnyNode) => ('declaration' in node ? node.declaration : node);

class Outliner {
  readonly found: Outline = { blocks: [], statements: [], counters: [], uses: [], functions: [] };
  private readonly code: string;
  private readonly findOrigin: FindOrigin;
  /** Grows with each way out of the current function that the walk passes. */
  private exits = 0;

  constructor(code: string, findOrigin: FindOrigin) {
    this.code = code;
    this.findOrigin = findOrigin;
  }

  /** Starts a block, if the code is the user's. `choice` is what decides whether it runs. */
  private open(kind: BlockKind, range: TextRange, outer: Position, choice?: AnyNode): Position {
    const origin = this.findOrigin(range.start);
    if (!origin) return outer;
    const { file, line, column } = origin;
    const [last, chosen] = [this.findOrigin(range.end - 1), choice && this.findOrigin(choice.start)];
    const lines = last?.file === file ? Math.max(1, last.line - line + 1) : 1;
    const size = range.end - range.start;
    const block = { file, line, column, kind, name: outer.name, lines, size, parent: outer.block };
    const count = this.found.blocks.push(chosen?.file === file ? { ...block, chosenAt: chosen.line } : block);
    return { name: outer.name, block: count - 1 };
  }

  private addCounter(inner: Position, outer: Position, form: Counter['form'], start: number, end = start) {
    if (inner.block !== outer.block)
      this.found.counters.push({ block: inner.block as number, form, start, end });
  }

  private runs(statement: AnyNode): boolean {
    const node = declarationIn(statement);
    if (!node || DOES_NOTHING.has(node.type)) return false;
    if (node.type === 'VariableDeclaration' && node.declarations.every(({ init }) => !init)) return false;
    return !isDirective(node) && !isGeneratedStatement(this.code, node);
  }

  private count(node: AnyNode, { block }: Position): void {
    if (block !== undefined && this.runs(node))
      this.found.statements.push(...atOrigin(this.findOrigin, node, { block }));
  }

  private list(body: readonly AnyNode[], first: Position, { visit }: Walk): void {
    const fileOf = (node: AnyNode | undefined) => node && this.findOrigin(node.start)?.file;
    const isTopLevel = first.block === undefined;
    let [position, exits] = [first, this.exits];
    for (const [index, node] of body.entries()) {
      // A page's bundle has the top levels of many modules in one list.
      const file = isTopLevel ? fileOf(node) : undefined;
      const isNewModule = isTopLevel && file !== this.found.blocks[position.block ?? -1]?.file;
      if ((isNewModule || exits !== this.exits) && (node.type === 'BlockStatement' || this.runs(node))) {
        let last = isTopLevel ? index : body.length - 1;
        while (file !== undefined && fileOf(body[last + 1]) === file) last++;
        const range = { start: node.start, end: (body[last] as AnyNode).end };
        const outer = isNewModule ? first : position;
        position = this.open(isNewModule ? 'module' : 'rest', range, outer);
        this.addCounter(position, outer, 'first', node.start);
        exits = this.exits;
      }
      this.count(node, position);
      // A declared function can be called from above.
      visit(node, declarationIn(node)?.type === 'FunctionDeclaration' ? first : position);
    }
  }

  /** `inner` is the block that `node` begins. */
  private enter(node: AnyNode, inner: Position, outer: Position, visit: () => void): void {
    if (node.type === 'BlockStatement') this.addCounter(inner, outer, 'first', entryOf(node));
    visit();
    const form = /Statement$|Declaration$/.test(node.type) ? 'statement' : 'expression';
    if (node.type !== 'BlockStatement') this.addCounter(inner, outer, form, node.start, node.end);
  }

  private function(node: AnyFunction, holder: AnyNode, { state, visit }: Walk): void {
    const { exits, findOrigin, code } = this;
    const isMember = holder.type === 'MethodDefinition' || holder.type === 'Property';
    // Only the function of a method begins with its parameters, and is no arrow.
    const range = isMember && node.type === 'FunctionExpression' && code[node.start] === '(' ? holder : node;
    const name = findOrigin(range.start) && nameFunction(node, holder, findOrigin);
    const outer = { ...state, name: name ?? state.name };
    const isAccessor = holder.type === 'Property' && holder.kind !== 'init';
    const inner = this.open(name === undefined ? 'callback' : 'function', isAccessor ? node : range, outer);
    if (inner !== outer) {
      const isStatic = 'static' in range && range.static;
      const skipped = (isStatic && /^static\s*/.exec(code.slice(range.start, node.start))?.[0]) || '';
      const text = { start: range.start + skipped.length, end: range.end };
      this.found.functions.push({ node, holder, block: inner.block, name, text });
    }
    this.count(node.body, inner);
    this.enter(node.body, inner, outer, () => visit(node.body, inner));
    for (const parameter of node.params) visit(parameter, inner);
    this.exits = exits;
  }

  private visitParts(node: AnyNode, holder: AnyNode, state: Position, context: Walk): void {
    if (isWhollyGenerated(this.code, node)) return;
    if (LEAVES.has(node.type)) this.exits++;
    else if (USED.has(node.type)) this.found.uses.push({ node, holder, block: state.block });
    const module = wrappedModule(node);
    if (module) {
      const { exits } = this;
      this.list(module, { ...state, block: undefined }, context);
      this.exits = exits;
    } else if ('params' in node) this.function(node, holder, { ...context, state });
    else if (node.type === 'Program' || node.type === 'BlockStatement' || node.type === 'StaticBlock')
      this.list(node.body, state, context);
    else if (node.type === 'SwitchCase') {
      const [first] = node.consequent;
      if (node.test) context.visit(node.test, state);
      const inner = first ? this.open('case', node, state, holder) : state;
      this.addCounter(inner, state, 'first', first?.start ?? 0);
      this.list(node.consequent, inner, context);
    } else context.next(state);
  }

  visit(node: AnyNode, context: Walk): void {
    const { path, state } = context;
    const holder = path.at(-1) ?? node;
    if (holder !== node) (node as Linked)[PARENT] = holder;
    const kind = blockKindOf(node, holder, this.code);
    if (!kind) {
      if (node.type !== 'Identifier' && node.type !== 'Literal')
        this.visitParts(node, holder, state, context);
      return;
    }
    const inner = this.open(kind, node, state, kind === 'catch' ? undefined : holder);
    if (kind !== 'branch' && kind !== 'value') this.count(node, inner);
    this.enter(node, inner, state, () => this.visitParts(node, holder, inner, context));
    const body = inner === state ? undefined : this.found.blocks[inner.block as number];
    if (holder.type !== 'IfStatement' || holder.alternate || body?.chosenAt === undefined) return;
    // It counts the times that an `if` with no `else` is passed by.
    const block = this.found.blocks.push({ ...body, kind: 'else', lines: 1, size: 0, unwritten: true }) - 1;
    this.found.counters.push({ block, form: 'else', start: holder.start, end: holder.end });
  }
}

export function outline(program: Program, code: string, findOrigin: FindOrigin): Outline {
  const outliner = new Outliner(code, findOrigin);
  const top = { block: undefined, name: '(top level)' };
  walk<AnyNode, Position>(program, top, { _: (node, context) => outliner.visit(node, context) });
  return outliner.found;
}
