import { refuseSave } from './arguments.ts';
import { Copier, type DataKey, type DataPlace, refuseCopy } from './copier.ts';
import { isLive } from './entity.ts';

/** Copies the data of a world's entities into a save. */
export class DataSaver extends Copier {
  protected override copyValue(value: unknown, place: DataPlace): unknown {
    if (isLive(value))
      refuseCopy('an entity or its transform', place, "Keep the entity's handle, or a copy of the numbers.");
    return super.copyValue(value, place);
  }
}

export type SharedPaths = readonly (readonly [first: readonly DataKey[], again: readonly DataKey[]])[];

const isPathPair = (pair: unknown) => Array.isArray(pair) && pair.length === 2 && pair.every(Array.isArray);

/** Copies data out of a save. JSON makes two objects of a shared one, and this makes them one again. */
export class DataLoader extends Copier {
  private readonly firsts = new Map<unknown, unknown>();
  private readonly items = new Map<unknown, unknown[]>();

  /** Each path of `shared` starts with a position in `data`. */
  constructor(data: readonly unknown[], shared: SharedPaths = []) {
    super();
    if (!Array.isArray(shared) || !shared.every(isPathPair)) refuseSave('World');
    for (const [first, again] of shared) this.firsts.set(this.find(data, again), this.find(data, first));
  }

  protected override copyValue(value: unknown, place: DataPlace): unknown {
    const first = typeof value === 'object' && value !== null ? this.firsts.get(value) : undefined;
    return super.copyValue(first ?? value, place);
  }

  /** Nothing if the save was written in a format that left the value out. */
  private find(data: readonly unknown[], path: readonly DataKey[]): unknown {
    return path.reduce((owner: unknown, key) => {
      if (typeof key === 'string') return Object.getOwnPropertyDescriptor(Object(owner), key)?.value;
      const items = this.items.get(owner) ?? Array.from(Object(owner));
      this.items.set(owner, items);
      return items[key];
    }, data);
  }
}

/** What cannot be copied, or has an identity that matters, is the subsystem's own affair and stays as it is. */
class StateCopier extends Copier {
  protected override standIn(kept: unknown): unknown {
    return kept;
  }

  protected override copyValue(value: unknown, place: DataPlace): unknown {
    return Object.isFrozen(value) || isLive(value) ? value : super.copyValue(value, place);
  }
}

/** A subsystem that hands out its own state, or keeps what it is handed, would otherwise change the save as it plays on. */
export function copySubsystemState(state: unknown, name: string): unknown {
  const copier = new StateCopier();
  const copy = copier.copy(state, `The save of subsystem "${name}"`);
  copier.refuseSharedBytes();
  return copy;
}
