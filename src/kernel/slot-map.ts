import { isCount, refuseSave, show } from './arguments.ts';

/** Names one value for as long as it lives, and nothing afterwards. Plain data, so it can be saved. */
export interface Handle {
  readonly index: number;
  readonly generation: number;
}

export const isHandle = (value: Handle) => isCount(value?.index) && isCount(value.generation);

/** A slot's generation counts its removals. It is a double, so it does not wrap. */
type Slot<Value> = { readonly generation: number; readonly value?: Value };

export interface SlotMapState<Value> {
  readonly slots: readonly Slot<Value>[];
  /** Its order decides which handles come next, so it is part of the state. */
  readonly free: readonly number[];
}

type Copy<From, To> = (value: From, handle: Handle) => To;

function copyState<From, To>(state: SlotMapState<From>, copy: Copy<From, To>) {
  if (typeof copy !== 'function')
    throw new TypeError(`copy must be a function that copies one value, not ${show(copy)}.`);
  const slots = state.slots.map((slot, index): Slot<To> => {
    const { generation } = slot;
    return 'value' in slot
      ? { generation, value: copy(slot.value as From, { index, generation }) }
      : { generation };
  });
  return { slots, free: [...state.free] };
}

function isSlotMapState(saved: SlotMapState<unknown> | undefined): boolean {
  if (!Array.isArray(saved?.slots) || !Array.isArray(saved.free)) return false;
  if (!saved.slots.every((slot) => isCount(slot?.generation))) return false;
  const listed = new Set(saved.free);
  const empty = saved.slots.flatMap((slot, index) => ('value' in slot ? [] : [index]));
  return empty.length === saved.free.length && empty.every((index) => listed.has(index));
}

/** Values behind generational handles, in the order of their slots. */
export class SlotMap<Value> {
  private slots: Slot<Value>[] = [];
  private free: number[] = [];

  get size(): number {
    return this.slots.length - this.free.length;
  }

  insert(value: Value): Handle {
    const index = this.free.pop() ?? this.slots.length;
    const generation = this.slots[index]?.generation ?? 0;
    this.slots[index] = { generation, value };
    return { index, generation };
  }

  has(handle: Handle): boolean {
    if (!isHandle(handle)) {
      throw new TypeError(
        `handle must be the { index, generation } that insert() or spawn() gave, not ${show(handle)}.`,
      );
    }
    const slot = this.slots[handle.index];
    return slot !== undefined && slot.generation === handle.generation && 'value' in slot;
  }

  get(handle: Handle): Value | undefined {
    return this.has(handle) ? (this.slots[handle.index] as Slot<Value>).value : undefined;
  }

  /** False if the handle is stale. */
  remove(handle: Handle): boolean {
    if (!this.has(handle)) return false;
    this.slots[handle.index] = { generation: handle.generation + 1 };
    this.free.push(handle.index);
    return true;
  }

  /** A new array, so the map may change while it is walked. */
  values(): Value[] {
    const values: Value[] = [];
    for (const slot of this.slots) if ('value' in slot) values.push(slot.value as Value);
    return values;
  }

  /** In the order of `values`. */
  handles(): Handle[] {
    const handles: Handle[] = [];
    this.slots.forEach((slot, index) => {
      if ('value' in slot) handles.push({ index, generation: slot.generation });
    });
    return handles;
  }

  /** `copy` keeps the save from sharing values with the map. */
  save<Saved = Value>(copy: Copy<Value, Saved>): SlotMapState<Saved> {
    return copyState({ slots: this.slots, free: this.free }, copy);
  }

  /** While `copy` runs, the map still holds its old values. */
  restore<Saved = Value>(saved: SlotMapState<Saved>, copy: Copy<Saved, Value>): void {
    if (!isSlotMapState(saved)) refuseSave('SlotMap or World');
    ({ slots: this.slots, free: this.free } = copyState(saved, copy));
  }
}
