import { readStates } from '../../state/parts.ts';
import { byEntries, withoutBookkeeping } from '../../state/strict/collections.ts';
import type { LoadedGame } from './loaded-game.ts';

/** For digests that are stored, which have to stay as they are. */
export function readAsStored(): void {
  readStates({ substitute: undefined, hasSymbolKeys: false });
}

/** For digests that are only compared. `onCollection` asks for any class that lists its entries to be read by those. */
export function readForComparing({ makesSymbols = false }: LoadedGame, onCollection?: () => void): void {
  const listing = (object: object) => {
    const entries = byEntries(object);
    if (entries) onCollection?.();
    return entries ?? withoutBookkeeping(object);
  };
  readStates({ substitute: onCollection ? listing : withoutBookkeeping, hasSymbolKeys: makesSymbols });
}
