import type { Snapshot } from '../state/stored.ts';
import type { SourceKind } from './source-kinds.ts';

/** A position in the code as it runs, before source maps. */
export interface StackFrame {
  readonly file: string;
  readonly line: number;
  readonly column: number;
}

export function parseStack(stack: string): StackFrame[] {
  const frames = stack.matchAll(/^\s+at (?:.*? \()?(?:async )?(.+?):(\d+):(\d+)\)?$/gm);
  return Array.from(frames, ([, file = '', line, column]) => ({
    file,
    line: Number(line),
    column: Number(column),
  }));
}

/** What the calls with one key gave in the first run, in order. */
export interface FirstResults {
  /** The same call in the second run has the same key. */
  readonly key: string;
  readonly results: unknown[];
}

/** Watched calls of the first run, from one site in one frame. */
export interface RecordedCalls extends Pick<FirstResults, 'key' | 'results'> {
  /** Absent for a pure call, unless its key was asked for. */
  readonly site?: string;
  readonly frame: number;
  readonly arguments: readonly string[];
}

/** Where watched calls, a timer or async work came from. */
export interface CallSite {
  readonly id: string;
  readonly kind: SourceKind;
  readonly name: string;
  /** The game's frames, innermost first. */
  readonly stack: readonly StackFrame[];
  /** For a sort in a survey: its comparator gave a boolean, two answers to one question, or one answer to both orders. */
  readonly flaw?: 'boolean' | 'unsteady' | 'one-sided';
}

/** A module-level variable, or something reached from one, that playing has changed. */
export interface Variable {
  readonly id: string;
  /** As in the source: `wind.speed`. */
  readonly name: string;
  readonly declared?: StackFrame;
}

/** A path that starts with a variable's id, with its name in the place of that. */
export const withoutId = (path: string) => path.replace(/^(-?\d+:){4}/, '');

/** A field of the observed state, or of the whole world. */
export interface FieldPath {
  readonly of: 'state' | 'world';
  readonly path: string;
}

/** Such a field, or one of the modules' variables. The path of that starts with a `Variable`'s id. */
export interface AnyField extends Omit<FieldPath, 'of'> {
  readonly of: FieldPath['of'] | 'variable';
}

/** Fields to watch after the state of frame `after` has been taken. With `deep`, a change anywhere inside one counts. */
export interface WatchedFields extends Pick<AnyField, 'of'> {
  readonly paths: readonly string[];
  readonly after: number;
  readonly deep?: true;
}

/** What a run holds equal, and what it looks at, to find a cause. */
export interface Experiment {
  /** `record` notes the results of watched calls, and `sites` only where they are made. Given results, the calls return them. */
  readonly calls?: 'record' | 'sites' | readonly FirstResults[];
  /** The calls keep their own results, and only report that they differ from those given. */
  readonly onlyCompares?: true;
  /** The only pure calls to record. Without it all are, but with no site: a stack for every `Math.sin` would be too slow. */
  readonly keys?: readonly string[];
  /** Sites whose timers never fire. */
  readonly timers?: readonly string[];
  /** Async work finishes in the order in which it started, except that of these sites. */
  readonly reordered?: readonly string[];
  /** Variables that other worlds are kept from changing; `survey` only reports those that change. */
  readonly variables?: 'survey' | readonly string[];
  /** Keep the whole world when it is new, on both sides of each save, and just after each load. */
  readonly worlds?: boolean;
  /** Keep the whole world in this frame. */
  readonly worldAt?: number;
  /** Fields that are carried over from the saved world to the loaded one, whatever the save holds. */
  readonly carry?: readonly AnyField[];
  /** Fields that one run copies in this frame, and that the next run of its process takes over in the same frame. */
  readonly transfer?: {
    readonly frame: number;
    readonly as: 'from' | 'to';
    readonly fields: readonly FieldPath[];
  };
  /** Note the blocks that `create`, `step` and `view` run, from this frame on. */
  readonly branchesFrom?: number;
  /** Note what changes these fields. */
  readonly writes?: WatchedFields;
  /** Note the assignments and calls that this hook makes, whatever they change. Its world cannot be watched yet. */
  readonly tracedHook?: 'create' | 'load' | 'loadInto';
  /** Fields of the input that get past `wire` unchanged. */
  readonly unwired?: readonly string[];
}

/** A path in a world that leads to something which is also reached in another way. */
export interface Sharing {
  readonly path: string;
  /** `memory` is for two views of one buffer, and `module` for an object that a module has held since the import. */
  readonly how: 'object' | 'memory' | 'module';
  /** The shorter path, or the name in the module. */
  readonly first: string;
}

/** A world at one moment. */
export interface WorldNote {
  readonly frame: number;
  readonly when: 'created' | 'saved' | 'after saving' | 'loaded' | 'played';
  readonly world: Snapshot;
  /** What `observe` gives, if there is one. */
  readonly state?: Snapshot;
  /** The user's own variables by their ids, with the `own-state` probes. */
  readonly variable?: Snapshot;
  readonly sharing: readonly Sharing[];
  /** The path and the class of each object that has one. */
  readonly classes: readonly (readonly [path: string, name: string])[];
}

/** One change of a watched field. */
export interface Write {
  readonly frame: number;
  /** Absent for a traced expression. */
  readonly path?: string;
  readonly value: string;
  /** The hook that was running. */
  readonly hook: string | undefined;
  /** How many of its frame's `branches` had been noted by then. */
  readonly blocks: number;
  readonly stack: readonly StackFrame[];
}

/** What an experiment saw. */
export interface Observations {
  readonly calls: RecordedCalls[];
  /** Those of the recorded calls, of timers that fired between two steps, of async work and of collected garbage. */
  readonly sites: CallSite[];
  /** Calls whose own result is not the first run's. */
  readonly differing: { key: string; index: number; result: unknown }[];
  /** The sites of async work that was under way at the same time. */
  readonly races: [string, string][];
  /** Each time that the game learnt of collected garbage. */
  readonly collected: { site: string; frame: number }[];
  readonly variables: Variable[];
  readonly worlds: WorldNote[];
  /** Each frame's blocks, in the order in which they ran. */
  readonly branches: { frame: number; blocks: number[] }[];
  readonly writes: Write[];
  /** Those of mispredicted frames, and of worlds that a load has replaced. */
  readonly undoneWrites: Write[];
  /** For `tracedHook`. The `value` of each is that of its expression. */
  readonly traced: Write[];
  /** The first frame after which the state changed with no step. */
  changedAfterFrame?: number;
}

export function noObservations(): Observations {
  return {
    ...{ calls: [], sites: [], differing: [], races: [], collected: [] },
    ...{ variables: [], worlds: [], branches: [], writes: [], undoneWrites: [], traced: [] },
  };
}

export function showArgument(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (Object.is(value, -0)) return '-0';
  if (typeof value === 'function') return 'function';
  return typeof value === 'object' && value !== null ? '{…}' : String(value);
}

/** `**` cannot be patched, so a bundle that is built for probing calls this global in its place. */
export const POWER_GLOBAL = 'helioPower';

/** Nor can `import()`, so every bundle passes its promise through this global. */
export const IMPORT_GLOBAL = 'helioImport';

/** A bundle that is built for probing hands each module-level variable to this global. */
export const REGISTER_GLOBAL = 'helioVariable';

/** True while the game is imported, which is when its closures and objects hand over their variables too. */
export const IMPORTING_GLOBAL = 'helioImporting';
