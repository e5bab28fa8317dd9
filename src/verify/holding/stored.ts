import * as v from 'valibot';
import type { HeldSource, Holding } from '../../protocol/holding.ts';
import { type Context, heldContext } from '../context.ts';
import { allBut, CALL_KINDS, knownSources } from './causes.ts';
import { SourceNames, sourceName } from './names.ts';

/** What a failure needs held to show by itself, besides what the user vouched for. It needs format 2. */
export const storedHolding = v.object({
  /** The fault's own source. Every other call of randomness, a clock or the locale is held. */
  allBut: v.exactOptional(sourceName),
  /** The faults that were known when it was found. */
  sources: v.array(sourceName),
  modules: v.exactOptional(v.literal(true)),
  throws: v.exactOptional(v.literal(true)),
  /** It needs format 3. */
  carried: v.exactOptional(
    v.pipe(v.array(v.object({ of: v.picklist(['state', 'world']), path: v.string() })), v.readonly()),
  ),
});

export type StoredHolding = v.InferOutput<typeof storedHolding>;

/** Nothing if the context holds nothing of its own. `own` is the source at fault, if there is just one. */
export async function storeHolding(
  context: Context,
  own: HeldSource | undefined,
): Promise<StoredHolding | undefined> {
  const [sources, { modules, throws, carried }] = [knownSources(context.holding), context.holding];
  if (sources.length === 0 && !modules && !throws && !carried) return undefined;
  const names = await SourceNames.open(context, true);
  return {
    ...(own?.at && CALL_KINDS.includes(own.kind) && { allBut: names.nameOf(own) }),
    sources: sources.map((source) => names.nameOf(source)),
    ...(modules && { modules }),
    ...(throws && { throws }),
    ...(carried && { carried }),
  };
}

/**
 * The contexts in which to try a stored failure, in turn. The last holds only the faults that were known, so that a
 * faulty line which has been edited, and is no longer found by its text, is not held along with the rest.
 */
export async function contextsFor(
  context: Context,
  vouched: Holding['vouched'],
  stored: StoredHolding | undefined,
) {
  const names = await SourceNames.open(context, stored !== undefined);
  const sources = stored?.sources.flatMap((name) => names.find(name, 'none')) ?? [];
  const known: Holding = {
    vouched,
    sources,
    modules: stored?.modules ?? false,
    ...(stored?.throws && { throws: true }),
    ...(stored?.carried && { carried: stored.carried }),
  };
  const released = stored?.allBut ? names.find(stored.allBut, 'all') : [];
  const holdings = released.length > 0 ? [allBut(known, released), known] : [known];
  return holdings.map((holding) => heldContext(context, holding));
}
