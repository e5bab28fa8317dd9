import { TOP_GLOBAL } from '../protocol/page.ts';
import { Edits } from './edits.ts';
import { bindingOf, parseScript } from './script.ts';

/** Only a script with this is worth parsing. */
const MENTIONS_TOP =
  /\b(window|self|globalThis)\s*\.\s*top\b|(?<![.\w$])top\s*(\.\s*location|[!=]==?)|[!=]==?\s*top\b/;

/** A page is played in a frame. This makes a script that asks for `top`, a library too, get the page's own window. */
export function withOwnTop(code: string): string {
  if (!MENTIONS_TOP.test(code)) return code;
  try {
    const { free, uses } = parseScript({
      file: '',
      code,
      forms: ['script', 'module'],
      findOrigin: () => undefined,
    });
    const edits = new Edits(code);
    const shorthands = new Set(
      uses.flatMap(({ node }) => (node.type === 'Property' && node.shorthand ? node.start : [])),
    );
    for (const { identifier } of free)
      if (identifier.name === 'top' && !shorthands.has(identifier.start))
        edits.replace(identifier, TOP_GLOBAL);
    for (const { node } of uses) {
      if (node.type !== 'MemberExpression' || node.object.type !== 'Identifier' || node.computed) continue;
      // Libraries hand the window to a function whose parameter has that name.
      const isWindow =
        node.object.name === 'window' ||
        (/^(self|globalThis)$/.test(node.object.name) && !bindingOf(node.object));
      if (isWindow && 'name' in node.property && node.property.name === 'top')
        edits.replace(node.property, TOP_GLOBAL);
    }
    return edits.apply().code;
  } catch {
    // The browser reports the syntax error.
    return code;
  }
}
