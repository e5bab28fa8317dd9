/** Names one value for as long as it lives, and nothing afterwards. Plain data, so it can be saved. */
export interface Handle {
  readonly index: number;
  readonly generation: number;
}

/** A slot's generation counts its removals. It is a double, so it does not wrap. */
type Slot<Value> = { readonly generation: number; readonly value?: Value };

export interface SlotMapState<Value> {
  readonly slots: readonly Slot<Value>[];
  /** Its order decides which handles come next, so it is part of the state. */
  readonly free: readonly number[];
}

function copyState<Value>(state: SlotMapState<Value>, copy: (value: Value, handle: Handle) => Value) {
  const slots = state.slots.map((slot, index): Slot<Value> => {
    const { generation } = slot;
    return 'value' in slot
      ? { generation, value: copy(slot.value as Value, { index, generation }) }
      : { generation };
  });
  return { slots, free: [...state.free] };
}

function isConsistent({ slots, free }: SlotMapState<unknown>): boolean {
  const listed = new Set(free);
  const empty = slots.flatMap((slot, index) => ('value' in slot ? [] : [index]));
  return empty.length === free.length && empty.every((index) => listed.has(index));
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
  save(copy: (value: Value) => Value): SlotMapState<Value> {
    return copyState({ slots: this.slots, free: this.free }, copy);
  }

  /** While `copy` runs, the map still holds its old values. */
  restore(saved: SlotMapState<Value>, copy: (value: Value, handle: Handle) => Value): void {
    if (!Array.isArray(saved?.slots) || !Array.isArray(saved.free) || !isConsistent(saved)) {
      throw new TypeError('This is not a saved SlotMap or World. Pass what save() returned.');
    }
    ({ slots: this.slots, free: this.free } = copyState<Value>(saved, copy));
  }
}
