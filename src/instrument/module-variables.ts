import { basename } from 'node:path';
import type { AnyNode, ClassBody } from 'acorn';
import { IMPORTING_GLOBAL, REGISTER_GLOBAL } from '../protocol/experiment.ts';
import type { Edits } from './edits.ts';
import type { Binding, ParsedScript } from './script.ts';
import { isFunctionOrClass } from './syntax.ts';

const DEFAULT = '__helioDefault';

const isCaptured = ({ references, scope }: Binding) =>
  references.some(({ from }) => from.variableScope !== scope);

/** esbuild refuses to assign to these. */
export const isConstant = ({ defs: [first], scope }: Binding) =>
  scope.type === 'class' ||
  first?.type === 'ImportBinding' ||
  (first?.parent?.type === 'VariableDeclaration' &&
    first.parent.kind !== 'let' &&
    first.parent.kind !== 'var');

/** What is made later belongs to a world, or hangs off a variable that has changed. */
const whileImporting = (calls: readonly string[]) => `globalThis.${IMPORTING_GLOBAL}&&(${calls.join()})`;

/**
 * Makes a module hand its variables to the probes, and with them the variables of the closures and the private fields
 * that its import makes.
 */
export function exposeVariables(script: ParsedScript, edits: Edits, leftOut: ReadonlySet<unknown>): void {
  const { program, top, findOrigin, code } = script;

  function register(name: string, at: AnyNode, expression: string, isTopLevel = false, isFixed = false) {
    const { file, line, column = 0 } = findOrigin(at.start) ?? {};
    if (file === undefined) return [];
    const write = isFixed ? '()=>{}' : `(helioValue)=>{try{${expression}=helioValue}catch{}}`;
    const [named, declared] = [name, { file, line, column: column + 1 }].map((value) =>
      JSON.stringify(value),
    );
    return [`${REGISTER_GLOBAL}(${named},${declared},()=>${expression},${write},${isTopLevel})`];
  }

  function registerBinding(binding: Binding): string[] {
    const { name, parent } = binding.defs[0] ?? {};
    // An import is its own module's to hand over, unless that is data.
    const isImport = parent?.type === 'ImportDeclaration' && !String(parent.source.value).endsWith('.json');
    if (!name || isImport || leftOut.has(binding) || name.name.startsWith('__')) return [];
    return register(
      findOrigin(name.start)?.name ?? name.name,
      name,
      name.name,
      binding.scope === top,
      isConstant(binding),
    );
  }

  function privateFields({ body, end }: ClassBody, isStatic: boolean): void {
    const calls = body.flatMap((member) =>
      member.type === 'PropertyDefinition' &&
      member.key.type === 'PrivateIdentifier' &&
      member.static === isStatic
        ? register(`#${member.key.name}`, member, `this.#${member.key.name}`)
        : [],
    );
    const field = isStatic ? 'static #helioStatics' : '#helioFields';
    if (calls.length > 0) edits.insert(end - 1, `;${field}=${whileImporting(calls)};`);
  }

  for (const { block, variables, type } of script.scopes) {
    if (type !== 'function' || !('params' in block)) continue;
    const calls = variables.filter(isCaptured).flatMap(registerBinding);
    if (calls.length > 0) edits.runOnEntry(block, whileImporting(calls));
  }
  for (const { node } of script.uses)
    for (const isStatic of node.type === 'ClassBody' ? [true, false] : [])
      privateFields(node as ClassBody, isStatic);

  const calls = top.variables.flatMap(registerBinding);
  const value = program.body.find((node) => node.type === 'ExportDefaultDeclaration')?.declaration;
  if (value && !isFunctionOrClass(value)) {
    edits.wrap(value, `${DEFAULT}=(`, ')');
    calls.push(
      `var ${DEFAULT}`,
      ...register(`${basename(script.file).split('.')[0]}_default`, value, DEFAULT, true, true),
    );
  }
  const last = program.body.at(-1);
  if (last && isCommonJs(script)) calls.push(...register('exports', last, 'module.exports', true));
  edits.insert(code.length, `\n;${calls.join(';')};`);
}

/** As a bundler tells: it has no syntax of a module's, and uses the variables that Node gives to CommonJS. */
export function isCommonJs({ program, free }: ParsedScript): boolean {
  return (
    !program.body.some(({ type }) => /^(Import|Export)/.test(type)) &&
    free.some(({ identifier: { name } }) => name === 'module' || name === 'exports')
  );
}
