import { reading } from '../../state/parts.ts';
import { byEntries, withoutBookkeeping } from '../../state/strict/collections.ts';
import { symbolKeys } from '../../state/symbol-keys.ts';
import type { LoadedGame } from './loaded-game.ts';

/** For digests that are stored, which have to stay as they are. */
export function readAsStored(): void {
  reading.substitute = reading.symbolKeys = undefined;
}

/** For digests that are only compared. `onCollection` asks for any class that lists its entries to be read by those. */
export function readForComparing({ makesSymbols = false }: LoadedGame, onCollection?: () => void): void {
  const listing = (object: object) => {
    const entries = byEntries(object);
    if (entries) onCollection?.();
    return entries ?? withoutBookkeeping(object);
  };
  reading.substitute = onCollection ? listing : withoutBookkeeping;
  reading.symbolKeys = makesSymbols ? symbolKeys : undefined;
}
