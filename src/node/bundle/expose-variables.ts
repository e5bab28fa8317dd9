import type { AnyNode, ClassBody, Function as FunctionNode, Identifier, Pattern } from 'acorn';
import { IMPORTING_GLOBAL, REGISTER_GLOBAL } from '../../protocol/experiment.ts';
import { forEachChild, isDirective } from './coverage/syntax.ts';
import { type Insertion, insertAll, parseModule } from './insertions.ts';

/** What esbuild declares, and not the game. */
const GENERATED = /^(__|import_|require_|init_)/;

function bindings(pattern: Pattern | null): Identifier[] {
  switch (pattern?.type) {
    case 'Identifier':
      return [pattern];
    case 'ArrayPattern':
      return pattern.elements.flatMap(bindings);
    case 'ObjectPattern':
      return pattern.properties.flatMap((field) => bindings(field.type === 'Property' ? field.value : field));
    case 'AssignmentPattern':
      return bindings(pattern.left);
    case 'RestElement':
      return bindings(pattern.argument);
    default:
      return [];
  }
}

function declared(statement: AnyNode): Identifier[] {
  if (statement.type === 'VariableDeclaration')
    return statement.declarations.flatMap(({ id }) => bindings(id));
  const named = statement.type === 'FunctionDeclaration' || statement.type === 'ClassDeclaration';
  return named && statement.id ? [statement.id] : [];
}

/** The body of the function in which esbuild wraps a CommonJS module. */
function wrappedBody(statement: AnyNode) {
  const isStub = declared(statement)[0]?.name.startsWith('require_helio_stub_');
  const call =
    statement.type === 'VariableDeclaration' && !isStub ? statement.declarations[0]?.init : undefined;
  if (
    call?.type !== 'CallExpression' ||
    call.callee.type !== 'Identifier' ||
    call.callee.name !== '__commonJS'
  )
    return;
  const [modules] = call.arguments;
  const method = modules?.type === 'ObjectExpression' ? modules.properties[0] : undefined;
  return method?.type === 'Property' && method.value.type === 'FunctionExpression' ? method.value : undefined;
}

/** Collects the text that makes a bundle hand its variables to the probes. */
class Exposer {
  readonly insertions: Insertion[] = [];
  private readonly url: string;
  /** The functions that stand for a CommonJS module, whose variables are that module's top level. */
  private readonly wrappers = new Set<AnyNode>();

  constructor(url: string) {
    this.url = url;
  }

  private register(name: string, { loc }: AnyNode, expression: string, isTopLevel: boolean): string {
    const at = JSON.stringify({
      file: this.url,
      line: loc?.start.line,
      column: (loc?.start.column ?? 0) + 1,
    });
    const write = `(helioValue) => { try { ${expression} = helioValue; } catch {} }`;
    return `${REGISTER_GLOBAL}(${JSON.stringify(name)}, ${at}, () => ${expression}, ${write}, ${isTopLevel})`;
  }

  topLevel(body: readonly AnyNode[]): string {
    const ids = body.flatMap(declared).filter(({ name }) => !GENERATED.test(name));
    return ids.map((id) => `;${this.register(id.name, id, id.name, true)};`).join('');
  }

  commonJs(wrapper: NonNullable<ReturnType<typeof wrappedBody>>): void {
    const { body, end } = wrapper.body;
    const [exports, module] = wrapper.params.flatMap(bindings);
    const whole = module ? `${module.name}.exports` : exports?.name;
    const own = whole ? `;${this.register('exports', body.at(-1) ?? wrapper, whole, true)};` : '';
    this.wrappers.add(wrapper);
    this.insertions.push({ offset: end - 1, text: this.topLevel(body) + own });
  }

  /** What is made later belongs to a world, or hangs off a variable that has changed. */
  private whileImporting(calls: readonly string[]): string {
    return `globalThis.${IMPORTING_GLOBAL} && (${calls.join(', ')})`;
  }

  private closure(node: AnyNode & FunctionNode, captured: ReadonlySet<string>): void {
    const { body } = node;
    const statements = body.type === 'BlockStatement' ? body.body : undefined;
    const calls = [...node.params.flatMap(bindings), ...(statements ?? []).flatMap(declared)]
      .filter(({ name }) => captured.has(name) && !GENERATED.test(name))
      .map((id) => this.register(id.name, id, id.name, false));
    if (calls.length === 0 || this.wrappers.has(node)) return;
    const text = this.whileImporting(calls);
    if (statements)
      this.insertions.push({
        offset: statements.findLast(isDirective)?.end ?? body.start + 1,
        text: `;${text};`,
      });
    else this.insertions.push({ offset: body.start, text: `(${text}, ` }, { offset: body.end, text: ')' });
  }

  private privateFields({ body, end }: ClassBody): void {
    for (const isStatic of [true, false]) {
      const calls = body.flatMap((member) =>
        member.type === 'PropertyDefinition' &&
        member.key.type === 'PrivateIdentifier' &&
        member.static === isStatic
          ? this.register(`#${member.key.name}`, member, `this.#${member.key.name}`, false)
          : [],
      );
      const field = isStatic ? 'static #helioStatics' : '#helioFields';
      if (calls.length > 0)
        this.insertions.push({ offset: end - 1, text: `;${field} = ${this.whileImporting(calls)};` });
    }
  }

  /** Adds the names that a node uses to `used`, and those that functions within it use to `captured`. */
  visit(node: AnyNode, used: Set<string>, captured: Set<string>): void {
    if (node.type === 'Identifier') used.add(node.name);
    if (!('params' in node)) {
      forEachChild(node, (child) => this.visit(child, used, captured));
      if (node.type === 'ClassBody') this.privateFields(node);
      return;
    }
    const [ownUsed, ownCaptured] = [new Set<string>(), new Set<string>()];
    forEachChild(node, (child) => this.visit(child, ownUsed, ownCaptured));
    this.closure(node, ownCaptured);
    for (const name of [...ownUsed, ...ownCaptured]) captured.add(name);
  }
}

/**
 * Makes a bundle hand its module-level variables to the probes, and with them the variables of the closures and the
 * private fields that its import makes. Every line keeps its number.
 */
export function exposeVariables(code: string, url: string): string {
  const program = parseModule(code, true);
  const exposer = new Exposer(url);
  for (const wrapper of program.body.flatMap((statement) => wrappedBody(statement) ?? []))
    exposer.commonJs(wrapper);
  for (const statement of program.body) {
    const isHelper = declared(statement)[0]?.name.startsWith('__');
    if (!isHelper) exposer.visit(statement, new Set(), new Set());
  }
  return `${insertAll(code, exposer.insertions)}\n${exposer.topLevel(program.body)}\n`;
}
