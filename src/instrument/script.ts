import { createRequire } from 'node:module';
import type { TraceMap } from '@jridgewell/trace-mapping';
import { type AnyNode, type Identifier, type Program, parse } from 'acorn';
import type { FindOrigin } from './origins.ts';
import { type Outline, outline } from './outline.ts';

// Importing it takes Node four times as long, as it then scans each CommonJS dependency for its exports.
const { analyze } = createRequire(import.meta.url)('eslint-scope') as typeof import('eslint-scope');

/** These three are eslint-scope's, with acorn's nodes in them. */
export interface LexicalScope {
  readonly type: string;
  readonly block: AnyNode;
  readonly upper: LexicalScope | null;
  /** That of the nearest function, or of the top level. */
  readonly variableScope: LexicalScope;
  readonly variables: readonly Binding[];
  readonly references: readonly Reference[];
  /** The references in it, at any depth, to what is declared outside it. */
  readonly through: readonly Reference[];
}

export interface Binding {
  readonly name: string;
  readonly scope: LexicalScope;
  readonly defs: readonly { type: string; name: Identifier; node: AnyNode; parent?: AnyNode | null }[];
  readonly references: readonly Reference[];
}

export interface Reference {
  readonly identifier: Identifier;
  readonly from: LexicalScope;
  readonly resolved: Binding | null;
  readonly writeExpr?: AnyNode | null;
  /** Only a part of `writeExpr` is written, as by a pattern. */
  readonly partial?: boolean;
  readonly init?: boolean;
}

/** A `handler` is the code of an attribute such as `onclick`. */
export type ScriptForm = 'script' | 'module' | 'commonjs' | 'handler';

/** Plain JavaScript, and where it came from. */
export interface ScriptText {
  readonly file: string;
  readonly code: string;
  /** The first of these that fits its syntax is taken. */
  readonly forms: readonly ScriptForm[];
  readonly findOrigin: FindOrigin;
  /** If it was made from other files. */
  readonly map?: TraceMap | undefined;
}

/** A parsed script, with its blocks and its scopes. */
export interface ParsedScript extends ScriptText, Outline {
  readonly form: ScriptForm;
  readonly program: Program;
  readonly scopes: readonly LexicalScope[];
  /** The scope of its top level. */
  readonly top: LexicalScope;
  /** The references to what it does not declare. */
  readonly free: readonly Reference[];
}

const BINDING = Symbol();

/** The variable that an identifier refers to, unless it is a global of some other script or of the engine. */
export const bindingOf = (node: AnyNode) => (node as { [BINDING]?: Binding })[BINDING];

function parseAs(code: string, [form = 'script', ...others]: readonly ScriptForm[]): [Program, ScriptForm] {
  try {
    const sourceType = form === 'handler' ? 'commonjs' : form;
    return [parse(code, { ecmaVersion: 'latest', sourceType, ranges: true }), form];
  } catch (error) {
    if (others.length === 0) throw error;
    return parseAs(code, others);
  }
}

/** Throws if the code has none of its forms. */
export function parseScript(text: ScriptText): ParsedScript {
  const [program, form] = parseAs(text.code, text.forms);
  const sourceType = form === 'handler' ? 'commonjs' : form;
  const options = { ecmaVersion: 2025, sourceType, optimistic: true, ignoreEval: true } as const;
  const scopes = analyze(program as never, options).scopes as unknown as [LexicalScope, ...LexicalScope[]];
  for (const { references } of scopes)
    for (const { identifier, resolved } of references)
      if (resolved) (identifier as { [BINDING]?: Binding })[BINDING] = resolved;
  const top = scopes[form === 'script' ? 0 : 1] as LexicalScope;
  const free = scopes[0].through.filter(({ resolved }) => !resolved);
  return { ...text, ...outline(program, text.code, text.findOrigin), form, program, scopes, top, free };
}
