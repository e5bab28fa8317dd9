import { CODE_GLOBALS } from '../../protocol/counters.ts';
import { showArgument } from '../../protocol/experiment.ts';
import { HOOK_CODES, POSITION } from '../../protocol/position.ts';
import { HOOKS } from '../../protocol/trace.ts';
import type { Realm } from '../patching.ts';
import type { Probe } from './probe.ts';
import { gameStack } from './stack.ts';

const MAX_BLOCKS = 2_000_000;
const MAX_WRITES = 20_000;
/** The field is read after every write, which can mean a call of `observe`. A run stops doing so after this long. */
const WATCH_MS = 2000;

// Taken now, before it is patched.
const realNow = Date.now;

/** Changes when an object gains, loses or reorders its own entries. */
function outline(value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return `[${Reflect.get(value, 'length')}]`;
  const keys = value instanceof Map || value instanceof Set ? [...value.keys()] : Object.keys(value);
  return `{${keys.map(showArgument).join()}}`;
}

/** Follows the user's own code: which blocks it runs, and which of its expressions change some fields. */
export class CodeProbe {
  private readonly probe: Probe;
  private readonly position: Int32Array;
  /** A counter that it lacks is set through its prototype. A proxy there is slow, so only a run that notes branches has one. */
  private readonly counters: Record<string, number> = Object.create(null);
  private readonly noting = new Proxy({}, { set: (_, block) => this.noteBlock(Number(block)) });
  private blocks = 0;
  private field: { read(): unknown[]; last: unknown[] } | undefined;
  private deadlineMs = Infinity;
  private isReading = false;

  constructor(probe: Probe, position: Int32Array) {
    this.probe = probe;
    this.position = position;
  }

  /** Call before the game is imported. */
  install(realm: Realm): void {
    const wrote = (value: unknown) => {
      if (this.field && !this.isReading) this.noteWrite(this.field);
      if (this.probe.experiment.tracedHook && !this.isReading) this.trace(value);
      return value;
    };
    Object.defineProperties(realm, {
      [CODE_GLOBALS.blocks]: { value: this.counters },
      [CODE_GLOBALS.wrote]: { value: wrote },
    });
  }

  /** A run begins or ends. */
  reset(notesBranches = false): void {
    for (const block of Object.keys(this.counters)) delete this.counters[block];
    Object.setPrototypeOf(this.counters, notesBranches ? this.noting : null);
    this.blocks = 0;
    this.field = undefined;
    this.deadlineMs = Infinity;
  }

  /** From now on the experiment's fields are what `read` gives. */
  watchFields(read: () => unknown[]): void {
    this.deadlineMs = Math.min(this.deadlineMs, realNow() + WATCH_MS);
    this.field = { read, last: this.read(read) };
  }

  private read(read: () => unknown[]): unknown[] {
    this.isReading = true;
    try {
      return this.probe.unwatched(() => read().map(outline));
    } catch {
      // `observe` was not made to be called in the middle of a step.
      return this.field?.last ?? [];
    } finally {
      this.isReading = false;
    }
  }

  private noteWrite(field: NonNullable<CodeProbe['field']>): void {
    const { writes, branches } = this.probe.observations;
    if (writes.length >= MAX_WRITES || realNow() > this.deadlineMs) {
      this.field = undefined;
      return;
    }
    const { last } = field;
    field.last = this.read(field.read);
    for (const [at, path] of this.probe.experiment.writes?.paths.entries() ?? []) {
      if (Object.is(field.last[at], last[at])) continue;
      const [frame, latest] = [this.position[POSITION.frame] as number, branches.at(-1)];
      writes.push({
        frame,
        path,
        hook: HOOKS[this.position[POSITION.hook] as number],
        blocks: latest?.frame === frame ? latest.blocks.length : 0,
        value: showArgument(field.last[at]),
        stack: gameStack(),
      });
    }
  }

  private trace(value: unknown): void {
    const { experiment, observations } = this.probe;
    const hook = HOOKS[this.position[POSITION.hook] as number];
    if (hook !== experiment.tracedHook || observations.traced.length >= MAX_WRITES) return;
    const frame = this.position[POSITION.frame] as number;
    observations.traced.push({ frame, hook, blocks: 0, value: showArgument(value), stack: gameStack(8) });
  }

  private noteBlock(block: number): true {
    const { experiment, observations } = this.probe;
    const { [POSITION.hook]: hook, [POSITION.frame]: frame = 0, [POSITION.aside]: aside } = this.position;
    const isOwn =
      (hook === HOOK_CODES.step || hook === HOOK_CODES.view || (hook === HOOK_CODES.create && frame === 0)) &&
      aside === 0;
    if (!isOwn || this.isReading || frame < (experiment.branchesFrom ?? Infinity)) return true;
    const { branches } = observations;
    // Only whole frames, or the end of the list would look like another branch.
    if (branches.at(-1)?.frame !== frame && this.blocks < MAX_BLOCKS) branches.push({ frame, blocks: [] });
    const latest = branches.at(-1);
    if (latest?.frame === frame && this.blocks++ < 2 * MAX_BLOCKS) latest.blocks.push(block);
    return true;
  }
}
