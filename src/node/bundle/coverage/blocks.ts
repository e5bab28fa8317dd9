import type { AnyNode, Function as FunctionNode, Program } from 'acorn';
import { CODE_GLOBALS, COUNTER_MARK, HITS } from '../../../protocol/counters.ts';
import type { Block, BlockKind, CodeStatement } from '../../../verify/reach/code-map.ts';
import type { Insertion } from '../insertions.ts';
import { blockKindOf } from './block-kinds.ts';
import { nameFunction } from './function-names.ts';
import { isGeneratedStatement, isWhollyGenerated, wrappedModule } from './generated.ts';
import { HiddenWriteFinder } from './hidden-writes.ts';
import { NameReadFinder } from './name-reads.ts';
import type { FindOrigin } from './origins.ts';
import type { SourceFinder } from './sources.ts';
import { forEachChild, isDirective, mayWrite } from './syntax.ts';

/** Where a walk is. Outside the user's code there is no block. */
interface Scope {
  readonly block: number | undefined;
  readonly name: string;
  readonly function: AnyNode;
}

type Range = Pick<AnyNode, 'start' | 'end'>;

const TOP_LEVEL = '(top level)';
/** A generator or an async function may never be resumed. */
const LEAVES = /^((Return|Throw|Break|Continue)Statement|(Yield|Await)Expression)$/;
const DOES_NOTHING = /^(Block|Empty)Statement$|^FunctionDeclaration$/;

/** Walks a bundle, and notes the user's blocks and statements, and where their counters go. It can also mark every write. */
export class BlockFinder {
  private readonly blocks: Block[];
  private readonly statements: CodeStatement[];
  readonly insertions: Insertion[] = [];
  readonly nameReads = new NameReadFinder();
  readonly hiddenWrites = new HiddenWriteFinder();
  private readonly code: string;
  private readonly findOrigin: FindOrigin;
  private readonly sources: SourceFinder;
  private readonly watchesWrites: boolean;
  /** Grows with each way out of the current function that the walk passes. */
  private exits = 0;

  /** What it finds is added to `found`. */
  constructor(
    code: string,
    findOrigin: FindOrigin,
    sources: SourceFinder,
    watchesWrites: boolean,
    found: { blocks: Block[]; statements: CodeStatement[] },
  ) {
    this.blocks = found.blocks;
    this.statements = found.statements;
    this.watchesWrites = watchesWrites;
    this.code = code;
    this.findOrigin = findOrigin;
    this.sources = sources;
  }

  walk(program: Program): void {
    this.list(program.body, program, { block: undefined, name: TOP_LEVEL, function: program });
  }

  private insert(offset: number, text: string): void {
    this.insertions.push({ offset, text: COUNTER_MARK + text });
  }

  /** Starts a block with a counter at `offset`, if the code is the user's. `opening` comes before the counter. */
  private open(kind: BlockKind, range: Range, outer: Scope, offset: number, opening: ';' | '{' | '('): Scope {
    const origin = this.findOrigin(range.start);
    if (!origin) return outer;
    const { file, line, column } = origin;
    const last = this.findOrigin(range.end - 1);
    const lines = last?.file === file ? Math.max(1, last.line - line + 1) : 1;
    const size = range.end - range.start;
    const block = this.blocks.length;
    this.blocks.push({ file, line, column, kind, name: outer.name, lines, size, parent: outer.block });
    this.insert(offset, `${opening}${HITS}[${block}]=1${opening === '(' ? ',' : ';'}`);
    return { ...outer, block };
  }

  /** `choice` is the statement or the expression that decides whether the block runs. */
  private noteCondition(id: number, choice: AnyNode): void {
    const [block, origin] = [this.blocks[id], this.findOrigin(choice.start)];
    if (block && origin?.file === block.file) this.blocks[id] = { ...block, chosenAt: origin.line };
  }

  /** Counts the times that an `if` with no `else` is passed by. `then` is the block of its body. */
  private addElse(node: AnyNode, then: number): void {
    const [body, origin] = [this.blocks[then], this.findOrigin(node.start)];
    if (this.watchesWrites || body?.kind !== 'if' || origin?.file !== body.file) return;
    const id = this.blocks.push({ ...body, kind: 'else', lines: 1, size: 0, unwritten: true }) - 1;
    this.insert(node.end, `else{${HITS}[${id}]=1}`);
  }

  private count(node: AnyNode, { block }: Scope): void {
    const origin = block !== undefined && this.findOrigin(node.start);
    if (origin) this.statements.push({ file: origin.file, line: origin.line, column: origin.column, block });
  }

  private runs(node: AnyNode): boolean {
    if (node.type === 'VariableDeclaration' && node.declarations.every(({ init }) => !init)) return false;
    return !DOES_NOTHING.test(node.type) && !isDirective(node) && !isGeneratedStatement(this.code, node);
  }

  private statement(node: AnyNode, holder: AnyNode, scope: Scope): void {
    if (this.runs(node)) this.count(node, scope);
    this.visit(node, holder, scope);
  }

  private fileOf(node: AnyNode | undefined): string | undefined {
    return node && this.findOrigin(node.start)?.file;
  }

  private lastOfModule(body: readonly AnyNode[], from: number): AnyNode {
    const file = this.fileOf(body[from]);
    let last = from;
    while (file !== undefined && this.fileOf(body[last + 1]) === file) last++;
    return body[last] as AnyNode;
  }

  private list(body: readonly AnyNode[], holder: AnyNode, first: Scope): void {
    let scope = first;
    let exits = this.exits;
    for (const [index, node] of body.entries()) {
      if (node.type === 'BlockStatement' || this.runs(node)) {
        // A bundle has the top levels of many modules in one list.
        const isTopLevel = first.block === undefined;
        const isNewModule = isTopLevel && this.fileOf(node) !== this.blocks[scope.block ?? -1]?.file;
        if (isNewModule || exits !== this.exits) {
          const { end } = isTopLevel ? this.lastOfModule(body, index) : (body.at(-1) as AnyNode);
          const [kind, outer] = isNewModule ? (['module', first] as const) : (['rest', scope] as const);
          scope = this.open(kind, { start: node.start, end }, outer, node.start, ';');
          exits = this.exits;
        }
      }
      // A declared function can be called from above.
      this.statement(node, holder, node.type === 'FunctionDeclaration' ? first : scope);
    }
  }

  /** A statement or an expression that runs only sometimes. */
  private part(kind: BlockKind, node: AnyNode, holder: AnyNode, outer: Scope, range: Range = node): void {
    if (node.type === 'BlockStatement') {
      const offset = node.body.findLast(isDirective)?.end ?? node.start + 1;
      this.list(node.body, node, this.open(kind, range, outer, offset, ';'));
      return;
    }
    const isStatement = /Statement$|Declaration$/.test(node.type);
    const scope = this.open(kind, range, outer, node.start, isStatement ? '{' : '(');
    if (kind === 'branch' || kind === 'value') this.visit(node, holder, scope);
    else this.statement(node, holder, scope);
    if (scope !== outer) this.insert(node.end, isStatement ? '}' : ')');
  }

  private function(node: AnyNode & FunctionNode, holder: AnyNode, outer: Scope): void {
    // A counter would make it invalid.
    if (/^\{\s*["']use asm/.test(this.code.slice(node.body.start, node.body.start + 200))) return;
    const { exits, blocks } = this;
    const isMethod = holder.type === 'MethodDefinition' || (holder.type === 'Property' && holder.method);
    const range = isMethod ? holder : node;
    const isUsers = this.fileOf(range) !== undefined;
    const name = isUsers ? nameFunction(node, holder, this.findOrigin) : undefined;
    const scope = { ...outer, name: name ?? outer.name, function: node };
    const inside = isUsers ? { ...scope, block: blocks.length } : scope;
    this.part(name === undefined ? 'callback' : 'function', node.body, node, scope, range);
    for (const parameter of node.params) {
      this.sources.declareParameter(parameter, node);
      this.visit(parameter, node, inside);
    }
    this.exits = exits;
  }

  private visit(node: AnyNode, holder: AnyNode, scope: Scope): void {
    if (node.type === 'Literal' || isWhollyGenerated(this.code, node)) return;
    // Right after a division's sign, the counter's mark would begin a line comment.
    const isWatched =
      this.watchesWrites && scope.block !== undefined && mayWrite(node) && this.code[node.start - 1] !== '/';
    if (isWatched) this.insert(node.start, `${CODE_GLOBALS.wrote}(`);
    this.visitParts(node, holder, scope);
    if (isWatched) this.insert(node.end, ')');
  }

  private visitParts(node: AnyNode, holder: AnyNode, scope: Scope): void {
    if (LEAVES.test(node.type)) this.exits++;
    this.sources.see(node, holder, scope.block, scope.function);
    this.nameReads.see(node, holder, scope.block);
    if (this.watchesWrites) this.hiddenWrites.see(node, scope.block, scope.function);
    const module = wrappedModule(node);
    if (module) {
      const { exits } = this;
      this.list(module, node, { ...scope, block: undefined });
      this.exits = exits;
    } else if ('params' in node) this.function(node, holder, scope);
    else if (node.type === 'BlockStatement' || node.type === 'StaticBlock') this.list(node.body, node, scope);
    else if (node.type === 'SwitchCase') {
      const [first] = node.consequent;
      if (node.test) this.visit(node.test, node, scope);
      const block = this.blocks.length;
      if (first) this.list(node.consequent, node, this.open('case', node, scope, first.start, ';'));
      this.noteCondition(block, holder);
    } else {
      forEachChild(node, (child) => {
        const kind = blockKindOf(child, node, this.code);
        if (!kind) return this.visit(child, node, scope);
        const block = this.blocks.length;
        this.part(kind, child, node, scope);
        if (kind !== 'catch') this.noteCondition(block, node);
        if (node.type === 'IfStatement' && !node.alternate) this.addElse(node, block);
      });
    }
  }
}
