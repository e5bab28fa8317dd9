import type { Json } from '../../../contract/case.ts';
import { getOrInsert } from '../../../contract/get-or-insert.ts';
import type { TapedSource, TapeStart } from '../../../contract/tape.ts';
import { installRows } from '../../sources/install-rows.ts';
import { type Call, callReal } from '../../sources/source.ts';
import type { GameWindow } from '../page-window.ts';
import { readStorageByCalls, TAPED_SOURCES, type TapedRow } from './taped-sources.ts';

const MOST_REMEMBERED = 1000;

/** These are stored as the microseconds since their last reading. */
const isClock = ({ kind, name }: TapedRow) =>
  kind === 'wall-clock' && /\.now$|^new Date$|timeStamp$/.test(name);

const isSource = (row: TapedRow, [kind, name]: TapedSource) => row.kind === kind && row.name === name;

/** One source on a tape, which holds only the values that differ from the last for the same object and argument. */
class Track {
  timeUs = 0;
  private task = -1;
  private reads = 0;
  private readonly latest = new WeakMap<object, Map<unknown, Json>>();

  /** How often this task has read it before. */
  countRead(task: number): number {
    if (task !== this.task) [this.task, this.reads] = [task, 0];
    return this.reads++;
  }

  private memoryOf({ self }: Call): Map<unknown, Json> {
    const owner = typeof self === 'object' && self ? self : this;
    if (!this.latest.has(owner)) this.latest.set(owner, new Map());
    return this.latest.get(owner) as Map<unknown, Json>;
  }

  get(call: Call): Json | undefined {
    return this.memoryOf(call).get(keyOf(call));
  }

  set(call: Call, value: Json): void {
    const memory = this.memoryOf(call);
    if (memory.size === MOST_REMEMBERED) memory.clear();
    memory.set(keyOf(call), value);
  }
}

const keyOf = ({ args: [first] }: Call) => (typeof first === 'object' ? undefined : first);

function pack(row: TapedRow, result: unknown): Json {
  const packed = row.pack ? row.pack(result) : result;
  if (typeof packed === 'number') return Number.isFinite(packed) ? packed : { number: String(packed) };
  return typeof packed === 'object' ? JSON.parse(JSON.stringify(packed)) : ((packed as Json) ?? null);
}

function unpack(row: TapedRow, value: Json, own: unknown, call: Call): unknown {
  const packed = Object(value).number === undefined ? value : Number(Object(value).number);
  return row.unpack ? row.unpack(packed, own, call) : packed;
}

const isSame = (a: Json | undefined, b: Json) =>
  Object.is(a, b) || (typeof b === 'object' && JSON.stringify(a) === JSON.stringify(b));

/** The policy of a player's page: each source gives its real value, and that goes on the tape. */
export class ReadRecorder {
  readonly sources: TapedSource[] = [];
  /** Of the present task. */
  reads: Json[] = [];
  private task = 0;

  constructor(window: GameWindow) {
    readStorageByCalls(window);
    // Rows of one name, such as `toLocaleString`, are one source.
    const readers = new Map<string, (call: Call) => unknown>();
    installRows(TAPED_SOURCES, window, (row) =>
      getOrInsert(readers, row.kind + row.name, () => this.readerOf(row)),
    );
  }

  beginTask(): void {
    this.task++;
    if (this.reads.length > 0) this.reads = [];
  }

  private readerOf(row: TapedRow): (call: Call) => unknown {
    const track = new Track();
    let index: number | undefined;
    const write = (at: number, value: Json) => {
      index ??= this.sources.push([row.kind, row.name]) - 1;
      this.reads.push(index, at, value);
    };
    if (isClock(row))
      return (call) => {
        const [own, at] = [callReal(call), track.countRead(this.task)];
        const timeUs = Math.round(1000 * Number(own));
        if (timeUs !== track.timeUs || index === undefined) write(at, timeUs - track.timeUs);
        track.timeUs = timeUs;
        return row.unpack ? own : timeUs / 1000;
      };
    return (call) => {
      const [own, at] = [callReal(call), track.countRead(this.task)];
      const value = pack(row, own);
      if (isSame(track.get(call), value)) return own;
      track.set(call, value);
      write(at, value);
      return own;
    };
  }
}

/** The policy of a replay: each source on the tape gives what it gave the player. */
export class ReadPlayer {
  /** Off in the frames that are not a recording's. */
  isOn = true;
  private task = 0;
  /** For each source: this task's values by the count of their reads, and for a clock where this task leaves it. */
  private readonly sources: { changes: Map<number, Json>; track: Track; endUs?: number }[];

  constructor(window: GameWindow, { sources }: TapeStart) {
    this.sources = sources.map(() => ({ changes: new Map(), track: new Track() }));
    const indexOf = (row: TapedRow) => sources.findIndex((source) => source && isSource(row, source));
    readStorageByCalls(window);
    installRows(
      TAPED_SOURCES.filter((row) => indexOf(row) >= 0),
      window,
      (row) => this.readerOf(row, indexOf(row)),
    );
  }

  beginTask(reads: readonly Json[] = []): void {
    this.task++;
    for (const source of this.sources) {
      source.changes.clear();
      source.track.timeUs = source.endUs ?? 0;
    }
    for (let at = 0; at < reads.length; at += 3) {
      const [source, value] = [this.sources[reads[at] as number], reads[at + 2] as Json];
      if (source?.endUs !== undefined) source.endUs += Number(value);
      source?.changes.set(reads[at + 1] as number, source.endUs ?? value);
    }
  }

  private readerOf(row: TapedRow, index: number): (call: Call) => unknown {
    const source = this.sources[index] as ReadPlayer['sources'][number];
    const { changes, track } = source;
    if (isClock(row)) source.endUs = 0;
    return (call) => {
      const [own, changed] = [callReal(call), changes.get(track.countRead(this.task))];
      if (!this.isOn) return own;
      if (source.endUs !== undefined) {
        track.timeUs = (changed as number | undefined) ?? track.timeUs;
        return unpack(row, track.timeUs / 1000, own, call);
      }
      if (changed !== undefined) track.set(call, changed);
      const value = track.get(call);
      return value === undefined ? own : unpack(row, value, own, call);
    };
  }
}
