import * as v from 'valibot';
import { countFrames, type Json, MAX_FRAMES } from '../contract/case.ts';

export const whole = (least: number, most: number) =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));
export const ms = v.pipe(v.number(), v.minValue(0), v.maxValue(8e15));
const frame = whole(0, MAX_FRAMES);
const list = <Item extends v.GenericSchema>(item: Item, least = 0) =>
  v.pipe(v.array(item), v.minLength(least), v.readonly());

const json = v.custom<Json>((value) => value !== undefined);
const spans = v.pipe(
  list(v.object({ frames: whole(1, MAX_FRAMES), input: json })),
  v.check((items) => countFrames(items) <= MAX_FRAMES, `more than ${MAX_FRAMES} frames`),
);
const startingSave = v.union([v.object({ frame, data: json }), v.object({ frame, bytes: v.string() })]);
export const caseSchema = v.object({
  level: v.string(),
  seed: whole(0, 2 ** 32 - 1),
  local: v.exactOptional(json),
  save: v.exactOptional(startingSave),
  inputs: spans,
});

/** Starts at `startMs`, runs fast, and jumps after every `jumpEvery` frames (0: never). */
const skewedClock = v.object({ startMs: ms, perStepMs: ms, perReadMs: ms, jumpEvery: frame, jumpMs: ms });

/** What a run, or an import, finds around it. All but the clock need format 2 of a saved failure. */
export const conditions = v.object({
  clock: skewedClock,
  /**
   * After this frame, each call site makes `skip` ordinary draws, and then one just next to `near`. That of the site
   * numbered `exactAt` comes closest.
   */
  rareDraws: v.exactOptional(
    v.object({
      near: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
      afterFrame: whole(-1, MAX_FRAMES),
      exactAt: frame,
      skip: v.exactOptional(frame),
    }),
  ),
  /** Seeds the order in which async work finishes; 0 for last to first. */
  asyncOrder: v.exactOptional(whole(0, 2 ** 32 - 1)),
  /** Whenever the event loop turns. */
  collectGarbage: v.exactOptional(v.literal(true)),
});

/** A `jittered` run has exact timestamps for this many frames up to each of its frames. Engines average over ten. */
export const CALM_FRAMES = 22;

/** An `asyncOrder` that no file has: work finishes in the order in which it started. */
export const IN_ORDER = -1;

export const steadyClock = (startMs: number) => ({
  startMs,
  perStepMs: 0,
  perReadMs: 0,
  jumpEvery: 0,
  jumpMs: 0,
});

/** A save after `frame`. It is loaded once for each of the `detours`, after those mispredicted inputs. */
const rollback = v.object({ frame, hook: v.picklist(['load', 'loadInto']), detours: list(spans) });

/** The modes that change nothing in how a world is driven, so that one run can have several of them. */
const VARIATION_FIELDS = {
  /** The event loop turns after every `turnEvery` frames; 0 for never. */
  hostile: { ...conditions.entries, turnEvery: frame },
  /** Plays straight, as a player with these settings. */
  'other-player': { local: json },
  /** Calls `view` after each of these frames, as often as it is listed. */
  viewed: { frames: list(frame) },
  /** `step` gets each input through `wire`. */
  wired: {},
} satisfies Record<string, v.ObjectEntries>;

/**
 * The fields of each way of playing a case. Saved failures store them, so they may only gain optional ones.
 * Each mode needs a player in `sandbox/player/play.ts` and rules in `verify/checks/modes.ts`, or nothing compiles.
 */
export const MODE_FIELDS = {
  straight: {},
  ...VARIATION_FIELDS,
  /** All of these at once. It needs format 3. */
  combined: { parts: list(unionSchema(VARIATION_FIELDS), 1) },
  /** The other world is created after frame `startsAfter` (-1: first of all) and steps in turn. */
  interleaved: { other: caseSchema, startsAfter: whole(-1, MAX_FRAMES) },
  /** With `local`, that player and the case's own take turns: each loads the other's save into a new world. */
  'rolled-back': { rollbacks: list(rollback), local: v.exactOptional(json) },
  /** Plays straight and returns a save after each of these frames; or, given those saves, goes on from them. */
  saving: { frames: list(frame, 1) },
  /** Driven through `loop`, with these display frame times over and over. */
  paced: { elapsedMs: list(v.pipe(ms, v.minValue(0.001)), 1) },
  /** A page's animation frames get uneven timestamps, and it is compared in these frames. It needs format 3. */
  jittered: { frames: list(frame) },
} satisfies Record<string, v.ObjectEntries>;

/** The union that a table of fields describes: each member has its key as `kind`. */
export type UnionOf<Table extends Record<string, v.ObjectEntries>, Kind extends keyof Table = keyof Table> = {
  [Key in Kind]: { readonly kind: Key } & Readonly<v.InferOutput<v.ObjectSchema<Table[Key], undefined>>>;
}[Kind];

export function unionSchema<Table extends Record<string, v.ObjectEntries>>(table: Table) {
  const members = Object.entries(table).map(([kind, fields]) =>
    v.object({ kind: v.literal(kind), ...fields }),
  );
  return v.variant('kind', members) as unknown as v.GenericSchema<UnionOf<Table>>;
}

export type ModeKind = keyof typeof MODE_FIELDS;
export type PlayMode<Kind extends ModeKind = ModeKind> = UnionOf<typeof MODE_FIELDS, Kind>;
export type Conditions = v.InferOutput<typeof conditions>;
export type SkewedClock = v.InferOutput<typeof skewedClock>;
export type Rollback = v.InferOutput<typeof rollback>;
export type VariedMode = UnionOf<typeof VARIATION_FIELDS>;

export const isVariation = (mode: PlayMode): mode is VariedMode => Object.hasOwn(VARIATION_FIELDS, mode.kind);

/** The mode itself if it is of this kind, or else such a part of it. */
export function variationIn<Kind extends VariedMode['kind']>(mode: PlayMode, kind: Kind) {
  const parts: readonly PlayMode[] = mode.kind === 'combined' ? mode.parts : [mode];
  return parts.find((part) => part.kind === kind) as PlayMode<Kind> | undefined;
}
