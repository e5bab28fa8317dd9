import { isBinary, isPlatformObject, kindOf } from '../../state/kinds.ts';

/** So much of a page's variables is copied for a report. */
const MOST = { values: 4000, depth: 8, elements: 1024 };

/** The top-level variables of a document's own scripts, and the globals that those assign. */
export class Variables {
  private readonly readers = new Map<string, () => unknown>();

  /** `script` tells two modules' variables of the same name apart. */
  add(script: string, readers: Record<string, () => unknown>): void {
    for (const [name, read] of Object.entries(readers))
      this.readers.set(this.readers.has(name) && script ? `${name} in ${script}` : name, read);
  }

  read(): Record<string, unknown> {
    const values: Record<string, unknown> = {};
    for (const [name, read] of this.readers) {
      try {
        const value = read();
        if (typeof value !== 'function') values[name] = value;
      } catch {
        // Its declaration has not run yet.
      }
    }
    return values;
  }

  /** The shallowest part of them, as a tree of plain data. It calls no getter. */
  copy(): unknown {
    const root = this.read();
    const seen = new Set<unknown>();
    const queue: [owner: Record<string, unknown>, key: string, depth: number][] = Object.keys(root).map(
      (key) => [root, key, 0],
    );
    for (const [index, [owner, key, depth]] of queue.entries()) {
      const value = owner[key];
      if (typeof value !== 'object' || value === null) continue;
      const kind = kindOf(value);
      if (isBinary(kind) && (value as ArrayBuffer).byteLength <= 8 * MOST.elements) continue;
      const isLeftOut = index > MOST.values || depth > MOST.depth || seen.size === seen.add(value).size;
      owner[key] = undefined;
      if (isLeftOut || (kind !== 'Object' && kind !== 'Array') || isPlatformObject(value)) continue;
      const copy = (kind === 'Array' ? [] : {}) as Record<string, unknown>;
      owner[key] = copy;
      for (const field of Object.keys(value).slice(0, MOST.elements)) {
        const child: unknown = Object.getOwnPropertyDescriptor(value, field)?.value;
        if (typeof child === 'function' || field === '__proto__') continue;
        copy[field] = child;
        queue.push([copy, field, depth + 1]);
      }
    }
    return root;
  }
}
