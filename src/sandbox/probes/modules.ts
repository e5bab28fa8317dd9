import {
  IMPORTING_GLOBAL,
  REGISTER_GLOBAL,
  type StackFrame,
  type Variable,
} from '../../protocol/experiment.ts';
import { Digester } from '../../state/digester.ts';
import { isObjectOrFunction } from '../../state/kinds.ts';
import { closures } from '../../state/strict/closures.ts';
import { expandCaptured } from '../../state/strict/expand.ts';
import { hashText } from '../../state/strict/labels.ts';
import { checkpoint } from '../checkpoint.ts';
import { type Contents, childrenOf, contentsOf, isOffLimits, keysAndSymbols, sameItems } from './contents.ts';

/** Changes further down than this many keys are put down to the object that holds them. */
const MAX_KEYS = 3;
/** Of the closures or objects that one piece of code makes during the import, this many are watched. */
const MAX_INSTANCES = 50;

/** A variable, or a field reached from one. */
interface Binding extends Variable {
  readonly depth: number;
  /** Declared by a module itself, and not in a closure or a class. */
  readonly isTopLevel?: boolean;
  read(): unknown;
  write(value: unknown): void;
}

function fieldOf(binding: Binding, key: string): Binding {
  return {
    ...binding,
    id: `${binding.id}.${key}`,
    name: `${binding.name}.${key}`,
    depth: binding.depth + 1,
    read: () => (binding.read() as Record<string, unknown> | undefined)?.[key],
    write(value) {
      const owner = binding.read();
      if (isObjectOrFunction(owner)) Reflect.set(owner, key, value);
    },
  };
}

/** A function may have returned before it came to a variable's declaration. */
const unlessUnset = (read: Binding['read']) => () => {
  try {
    return read();
  } catch {
    return undefined;
  }
};

const symbolId = (symbol: symbol) => String(symbol).replaceAll('.', ' ');

/** A global under a symbol, which may not be there yet. */
function symbolGlobal(id: string): Binding {
  const key = () => Object.getOwnPropertySymbols(globalThis).find((symbol) => symbolId(symbol) === id) ?? id;
  return {
    id,
    name: `globalThis[${id}]`,
    depth: 1,
    read: () => Reflect.get(globalThis, key()),
    write: (value) => typeof key() === 'symbol' && Reflect.set(globalThis, key(), value),
  };
}

/** Nothing for a timing, or for a global that some package may have made. */
function digestOf({ name, declared, read }: Binding): string | undefined {
  const [, ...keys] = name.split('.');
  if (!declared || keys.some((key) => closures.timings.has(key))) return undefined;
  return new Digester().hex(expandCaptured(read()));
}

function undoer(binding: Binding): () => void {
  const value = binding.read();
  const putBack = checkpoint(value, keysAndSymbols);
  return () => {
    if (!Object.is(binding.read(), value)) binding.write(value);
    putBack();
  };
}

/** Finds the module-level state that playing changes, and takes those changes back. */
export class ModuleState {
  private readonly roots = new Map<string, Binding>();
  private readonly imported = new Map<Binding, unknown>();
  private readonly objects = new Map<object, { binding: Binding; named: boolean; contents: Contents }>();
  private readonly globalsBefore = new Set(keysAndSymbols(globalThis));
  private resets: (() => void)[] = [];
  private readonly isOwnState: boolean;

  constructor(isOwnState: boolean) {
    this.isOwnState = isOwnState;
  }

  install(): void {
    const instances = new Map<string, number>();
    const register = (
      name: string,
      declared: StackFrame,
      read: Binding['read'],
      write: Binding['write'],
      isTopLevel = false,
    ) => {
      const declaration = `${hashText(declared.file)}:${declared.line}:${declared.column}:${name}`;
      // With `isolate` each new world evaluates the modules again, and its variables take the place of the last one's.
      const instance = isTopLevel ? 0 : (instances.get(declaration) ?? 0);
      instances.set(declaration, instance + 1);
      const id = `${instance}:${declaration}`;
      if (instance < MAX_INSTANCES)
        this.roots.set(id, { id, name, declared, depth: 0, read: unlessUnset(read), write, isTopLevel });
    };
    Object.defineProperties(globalThis, {
      [REGISTER_GLOBAL]: { value: register },
      [IMPORTING_GLOBAL]: { value: true, writable: true },
    });
  }

  private binding(id: string): Binding | undefined {
    const [root = '', ...keys] = id.split('.');
    const found = root.startsWith('Symbol')
      ? symbolGlobal(root)
      : root === GLOBALS.id
        ? GLOBALS
        : this.roots.get(root);
    return found && keys.reduce(fieldOf, found);
  }

  private undoers(ids: readonly string[]): (() => void)[] {
    return ids.flatMap((id) => this.binding(id) ?? []).map(undoer);
  }

  private newGlobals(): Binding[] {
    return keysAndSymbols(globalThis)
      .filter((key) => !this.globalsBefore.has(key))
      .map((key) => (typeof key === 'string' ? fieldOf(GLOBALS, key) : symbolGlobal(symbolId(key))));
  }

  /** Call once the game is imported. `held` are the variables to reset before each run. */
  noteImported(held: readonly string[]): void {
    Reflect.set(globalThis, IMPORTING_GLOBAL, false);
    this.resets = this.undoers(held);
    for (const binding of [...this.roots.values(), ...this.newGlobals()])
      this.imported.set(binding, binding.read());
    const roots = Array.from(this.imported, ([binding, value]) => ({ binding, value, named: true }));
    // What a CommonJS module exports is its own, whichever variables its importers keep it in.
    this.noteObjects(roots.filter(({ binding }) => binding.name === 'exports'));
    this.noteObjects(roots.filter(({ binding }) => binding.isTopLevel));
    this.noteObjects(roots);
  }

  /** The value of the variable with this id. */
  read(id: string): unknown {
    return this.binding(id)?.read();
  }

  /** An object whose fields read and write the user's own variables by their ids, if those alone are watched. */
  ownVariables(): object | undefined {
    const fields = Array.from(this.roots, ([id, { read, write }]) => [
      id,
      { get: read, set: write, enumerable: true },
    ]);
    return this.isOwnState ? Object.defineProperties({}, Object.fromEntries(fields)) : undefined;
  }

  /** The variable by which an object could be reached just after the import, if any. */
  nameOf(object: object): string | undefined {
    const found = this.objects.get(object);
    return (
      found && (found.binding.read() === object ? found.binding.name : `a part of ${found.binding.name}`)
    );
  }

  /** Breadth first, so that each object goes by its shortest name. */
  private noteObjects(queue: { binding: Binding; value: unknown; named: boolean }[]): void {
    for (const { binding, value, named } of queue) {
      if (!isObjectOrFunction(value) || this.objects.has(value) || isOffLimits(value)) continue;
      const contents = contentsOf(value);
      const naming =
        named && binding.depth < MAX_KEYS && !Array.isArray(value) && contents.items.length === 0;
      this.objects.set(value, { binding, named: naming, contents });
      if (naming)
        for (const [key, child] of contents.fields) queue.push({ ...below(binding, key), value: child });
      else for (const child of childrenOf(contents)) queue.push({ binding, value: child, named: false });
    }
  }

  /** What is no longer as it was just after the import. */
  changed(): Variable[] {
    const known = new Set(Array.from(this.imported.keys(), ({ id }) => id));
    const changed = this.newGlobals().filter(({ id }) => !known.has(id));
    for (const [binding, value] of this.imported)
      if (!Object.is(binding.read(), value)) changed.push(binding);
    for (const [object, { binding, named, contents }] of this.objects) {
      const now = contentsOf(object);
      if (!sameItems(now.items, contents.items)) changed.push(binding);
      for (const key of new Set([...now.fields.keys(), ...contents.fields.keys()])) {
        if (Object.is(now.fields.get(key), contents.fields.get(key))) continue;
        // An object that gains keys is a table, and the table is what to name.
        changed.push(named && contents.fields.has(key) ? below(binding, key).binding : binding);
      }
    }
    return Array.from(new Map(changed.map((binding) => [binding.id, binding])).values(), (binding) => {
      const { id, name, declared } = binding;
      return {
        id,
        name,
        ...(declared && { declared }),
        ...(this.isOwnState && { digest: digestOf(binding) }),
      };
    });
  }

  /** Puts the held variables back to what they were after the import. */
  reset(): void {
    for (const reset of this.resets) reset();
  }

  /** Gives a function that puts these variables back to what they are now. */
  checkpoint(ids: readonly string[]): () => void {
    const undoers = this.undoers(ids);
    return () => {
      for (const undo of undoers) undo();
    };
  }
}

const GLOBALS: Binding = {
  id: 'globalThis',
  name: 'globalThis',
  depth: 0,
  read: () => globalThis,
  write() {},
};

/** Ids are dotted, so a symbol or a key with a dot in it cannot be named. */
function below(binding: Binding, key: string | symbol): { binding: Binding; named: boolean } {
  return typeof key !== 'string' || key.includes('.')
    ? { binding, named: false }
    : { binding: fieldOf(binding, key), named: true };
}
