import type { Scope } from '../../state/ignore.ts';
import { isObject, isPlatformObject, kindOf } from '../../state/kinds.ts';
import { Board } from './board.ts';
import { ABSENT, encodeValue, type Field, type Fields, type Tally } from './fields.ts';
import { PathNode } from './path-node.ts';

/** So much of a state is read. The budgets are apart, so that long lists leave room for a key that comes late. */
const MOST = { values: 1000, items: 3000, keys: 96, objectsInList: 64, valuesInList: 512, depth: 12 };
/** A list of at least this many plain values, within another list, is taken for a row of a board. */
const LEAST_ROW = 6;
/** A longer one is taken for a whole board. */
const LONGEST_ROW = 32;

/** Of a list that grows, only these may matter much. */
const FIRST_ITEMS = 3;

/** A long text with more values than this is no name. It may be a board or a log, and is read by character too. */
const MOST_TEXTS = 32;

const HOLDS_OBJECT = {};

/** By its methods first, which is quick, and works for one of another realm. */
const isCollection = (value: object): value is Map<unknown, unknown> | Set<unknown> =>
  'has' in value && /^(Map|Set)$/.test(kindOf(value));

/** A flat board's width is not known, so the rows are taken to be as near to square as can be. */
function rowWidth(length: number): number {
  if (length <= LONGEST_ROW) return length;
  let width = Math.floor(Math.sqrt(length));
  while (length % width !== 0) width--;
  return width < LEAST_ROW ? length : width;
}

/** Turns states into fields. It reads the shallowest part of a large state, at a cost that does not grow with it. */
export class StateReader {
  /** Roughly how many values it has read in all. */
  work = 0;
  private readonly fields: Fields;
  private readonly root: PathNode;
  private readonly left = { values: MOST.values, items: MOST.items };
  private pass = 0;
  private hasGrown = false;

  constructor(fields: Fields, scope: Scope | undefined) {
    this.fields = fields;
    this.root = new PathNode(undefined, '', false, 1, -1, scope);
  }

  /** Each pass goes one level below the paths that are known, so the budget is spent on the shallowest. */
  read(state: unknown): void {
    do {
      this.hasGrown = false;
      this.pass++;
      this.visit(this.root, state);
    } while (this.hasGrown);
  }

  private visit(node: PathNode, value: unknown): void {
    this.work++;
    if (node.isClosed) return;
    if (typeof value !== 'object' || value === null) {
      if (value !== node.last) this.setValue(node, value);
      return;
    }
    if (node.pass === this.pass) {
      this.hasGrown = true;
      return;
    }
    if (node.last !== HOLDS_OBJECT) {
      node.isClosed = node.depth >= MOST.depth || node.closesCycle(value) || isPlatformObject(value);
      if (node.isClosed) return;
      if (node.field) this.setValue(node, HOLDS_OBJECT);
      node.last = HOLDS_OBJECT;
    }
    node.object = value;
    if (Array.isArray(value) || ArrayBuffer.isView(value)) this.visitList(node, value as unknown[]);
    else if (isCollection(value)) this.visitCollection(node, value);
    else this.visitObject(node, value as Record<string, unknown>);
  }

  private addField(node: PathNode, name: string): Field {
    return this.fields.add(name || 'the state', node.isInList ? 'item' : 'value', node.prior);
  }

  private setValue(node: PathNode, value: unknown): void {
    if (node.last === HOLDS_OBJECT) {
      this.keepChildren(node, 0);
      if (node.length) this.fields.set(node.length, ABSENT);
    }
    node.last = value;
    if (!node.field) {
      if (value === undefined) return;
      node.field = this.addField(node, node.path);
      node.field.neighbour = () => node.neighbour?.field;
      // The numbers of a list's objects are amounts or places, and those of a board are kinds.
      const isKind = node.pattern.endsWith('*') || (typeof value !== 'number' && typeof value !== 'boolean');
      if (node.isInList) node.field.tallies.push(this.fields.tallyOf(node.pattern, isKind));
      if (node.square) node.field.tallies.push(node.square);
    }
    node.field.text = typeof value === 'string' ? value : undefined;
    this.fields.set(node.field, encodeValue(value));
    if (typeof value !== 'string' || value.length < LEAST_ROW) return;
    node.texts ??= new Set();
    if (node.texts.size < MOST_TEXTS) node.texts.add(value);
    else this.visitList(node, value);
  }

  private setLength(node: PathNode, length: number): void {
    node.length ??= this.addField(node, node.path ? `${node.path}.length` : 'length');
    this.fields.set(node.length, length);
  }

  private keepChildren(node: PathNode, count: number): void {
    for (let at = count; at < node.present; at++) this.visit(node.children[at] as PathNode, undefined);
    node.present = count;
  }

  private addChild(node: PathNode, key: unknown, isItem: boolean, share: number): PathNode | undefined {
    const budget = isItem || node.isInList ? 'items' : 'values';
    if (this.left[budget] === 0) return undefined;
    this.left[budget]--;
    const child = new PathNode(node, String(key), isItem, share, this.pass);
    node.keys.push(key);
    node.children.push(child);
    return child;
  }

  private addItem(node: PathNode, at: number, length: number, value: unknown): PathNode | undefined {
    // Two numbers are most often a point.
    const isPoint = length === 2 && at < 2 && typeof value === 'number';
    const share = isPoint ? 1 : Math.min(at < FIRST_ITEMS ? 1 : 0.05, (at === 0 ? 2 : 1) / length);
    const child = this.addChild(node, at, !isPoint, share);
    if (child && isPoint) child.neighbour = node.children[at - 1];
    if (child && !isObject(value) && length >= LEAST_ROW) child.square = this.squareAt(node, at, length);
    return child;
  }

  private squareAt(list: PathNode, at: number, length: number): Tally | undefined {
    // A column of coordinates is no board.
    if (list.object instanceof Float32Array || list.object instanceof Float64Array) return undefined;
    const isRow = list.pattern.endsWith('*') && length <= LONGEST_ROW;
    const owner = isRow ? list.parent : length > LONGEST_ROW ? list : undefined;
    if (!owner) return undefined;
    owner.board ??= new Board(this.fields, owner.path || 'the state');
    const width = rowWidth(length);
    return owner.board.tallyOf(
      isRow ? owner.children.indexOf(list) : Math.floor(at / width),
      at % width,
      width,
    );
  }

  private visitList(node: PathNode, list: ArrayLike<unknown>, length = list.length ?? 0): void {
    this.setLength(node, length);
    const { children } = node;
    const count = Math.min(length, isObject(list[0]) ? MOST.objectsInList : MOST.valuesInList);
    let at = 0;
    for (; at < count; at++) {
      const value = list[at];
      const child = at < children.length ? children[at] : this.addItem(node, at, length, value);
      if (!child) break;
      if (value !== child.last) this.visit(child, value);
    }
    this.work += at >> 3;
    this.keepChildren(node, at);
  }

  /** Moves the child for this key to place `at`, so that keys which keep their order cost no search. */
  private placeChild(node: PathNode, key: unknown, at: number): boolean {
    const { keys, children } = node;
    let from = keys.indexOf(key, at);
    if (from < 0) {
      const child = keys.length < MOST.keys ? this.addChild(node, key, false, 1) : undefined;
      if (!child) return false;
      child.neighbour = children[at - 1];
      from = keys.length - 1;
    }
    [keys[at], keys[from]] = [keys[from], keys[at]];
    [children[at], children[from]] = [children[from] as PathNode, children[at] as PathNode];
    node.present = keys.length;
    return true;
  }

  private visitObject(node: PathNode, object: Record<string, unknown>): void {
    const { keys, children } = node;
    let at = 0;
    let unplaced = 0;
    for (const key in object) {
      if (keys[at] === key || this.placeChild(node, key, at))
        this.visit(children[at++] as PathNode, object[key]);
      else if (++unplaced === MOST.keys) break;
    }
    this.keepChildren(node, at);
  }

  /** Objects are read by their place, as in a list, since their keys are mostly ids. Plain values are read by key. */
  private visitCollection(node: PathNode, collection: Map<unknown, unknown> | Set<unknown>): void {
    const entries: [unknown, unknown][] = [];
    for (const entry of collection.entries()) if (entries.push(entry) === MOST.keys) break;
    if (entries.some(([key, value]) => isObject(key) || isObject(value))) {
      this.visitList(
        node,
        Array.from(entries, ([, value]) => value),
        collection.size,
      );
      return;
    }
    this.setLength(node, collection.size);
    let at = 0;
    for (const [key, value] of entries) {
      if (node.keys[at] === key || this.placeChild(node, key, at))
        this.visit(node.children[at++] as PathNode, kindOf(collection) === 'Set' || value);
    }
    this.keepChildren(node, at);
  }
}
