import type { StackFrame } from '../../protocol/experiment.ts';

interface V8Frame {
  getFileName(): string | null | undefined;
  getScriptNameOrSourceURL(): string | null | undefined;
  getLineNumber(): number | null;
  getColumnNumber(): number | null;
  isAsync(): boolean;
}

/** Room for our own frames, which lie on top of the game's. Each frame costs time, so more are taken only if needed. */
const OWN_FRAMES = 8;

/** V8 only. Other engines never need to know where a call came from: they find its held result by its key. */
function callSites(depth: number): V8Frame[] {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Error.stackTraceLimit = depth;
  Error.prepareStackTrace = (_error, sites) => sites;
  const sites = new Error().stack as unknown as V8Frame[];
  Error.prepareStackTrace = prepareStackTrace;
  Error.stackTraceLimit = stackTraceLimit;
  return Array.isArray(sites) ? sites : [];
}

/** A page's inline script has only the name that a comment gives it. */
function inlineScriptOf(site: V8Frame): string | undefined {
  const name = site.getScriptNameOrSourceURL();
  return name?.startsWith('http://localhost:') ? name : undefined;
}

/** The game's frames, innermost first. Empty when the caller is the verifier or Node itself. */
export function gameStack(most = 32, room = OWN_FRAMES): StackFrame[] {
  const sites = callSites(most + room);
  const ownFile = sites[0]?.getFileName();
  const stack: StackFrame[] = [];
  let onTop = 0;
  for (const site of sites) {
    const file = site.getFileName() || inlineScriptOf(site);
    if (stack.length === 0 && (!file || file === ownFile)) onTop++;
    if (!file || file.startsWith('wasm:') || site.isAsync()) continue;
    if (file === ownFile || file.startsWith('node:')) {
      if (stack.length === 0 && file !== ownFile) return [];
      continue;
    }
    // A script is the same whatever its query.
    const name = file.startsWith('http') ? file.replace(/[?#].*/, '') : file;
    stack.push({ file: name, line: site.getLineNumber() ?? 0, column: site.getColumnNumber() ?? 0 });
  }
  const isCut = onTop > room && sites.length === most + room;
  return isCut ? gameStack(most, room * 4) : stack.slice(0, most);
}

/** A short name for a stack that is the same in every process. */
export function stackId(name: string, stack: readonly StackFrame[]): string {
  let low = 0x811c9dc5;
  let high = 0;
  for (const { file, line, column } of stack) {
    low = Math.imul(low ^ line, 0x01000193) ^ column;
    high = (Math.imul(high, 0x9e3779b1) + Math.imul(file.length, line) + column) | 0;
  }
  return `${name}:${(low >>> 0).toString(36)}.${(high >>> 0).toString(36)}`;
}
