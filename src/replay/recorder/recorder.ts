import { type Json, MAX_FRAMES, MAX_INPUT_DEPTH } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import { DIGEST_ALGORITHM, Digester, digestToHex } from '../../state/digester.ts';
import { findUnseen } from '../../state/unseen.ts';
import { escapeData } from '../data.ts';
import { engineName } from '../engine-name.ts';
import { type FieldPrints, fingerprint, notePrint } from '../fingerprints.ts';
import { MAX_FIELDS } from '../limits.ts';
import { formatData, formatFramesPiece, formatInput, PIECE_FRAMES } from '../pieces.ts';
import { RecorderFile, type Sink } from './file.ts';
import { RecentStates } from './recent-states.ts';
import { toStartingSave } from './starting-save.ts';

export interface RecorderOptions<State = unknown> {
  /** The simulation's `name`. */
  readonly simulation: string;
  readonly level: string;
  /** A uint32. */
  readonly seed: number;
  /** The state at the first frame: what the simulation's `observe` returns, or else the world. */
  readonly state: State;
  /** For a late joiner: the frame of the match at which `state` is. It needs `save`. Default: 0. */
  readonly firstFrame?: number;
  /** The save that this world was loaded from, as the simulation's `load` takes it: JSON data or a `Uint8Array`. */
  readonly save?: unknown;
  /** This player's settings, as the simulation's `create` takes them. */
  readonly local?: unknown;
  /** The name of this build of the game, such as its version. */
  readonly build?: string;
  /** Any JSON data that should go with the file, such as the player's name and device. */
  readonly notes?: unknown;
  /** The simulation's own `ignore` list. */
  readonly ignore?: readonly string[];
  /** The simulation's module, relative to where the file will be saved, with forward slashes. */
  readonly module?: string;
  /** How many of the latest full states to keep. Default: 180. */
  readonly keepFrames?: number;
  /** Roughly how much memory they may take. Default: 8 MiB. */
  readonly keepBytes?: number;
  /** Takes the file's text in parts as the game runs, about one a second. The last comes with `finish`. */
  readonly sink?: Sink;
}

export interface Recorder<Input = unknown, State = unknown> {
  /** The last frame recorded. */
  readonly frame: number;
  /**
   * Copies the input, before the step can change it. If you pass the `frame` that it leads to, recording a
   * frame twice or skipping one throws.
   */
  beforeStep(input: Input, frame?: number): void;
  /** Takes the state that the step led to, and returns its digest. */
  afterStep(state: State): string;
  /** Sixteen hexadecimal digits for peers to compare, or undefined for a frame that is not recorded. */
  digest(frame: number): string | undefined;
  /** Sends the sink any unsent frames. */
  flush(): void;
  /** The whole replay file so far. Recording may go on afterwards. */
  text(): string;
  /** Ends the recording, and sends the sink the rest of the file. */
  finish(): void;
}

function demand(condition: boolean, mistake: string): void {
  if (!condition) throw new Refusal(`Recorder: ${mistake}.`);
}

function checkOptions(options: RecorderOptions): void {
  const { simulation, level, seed, state, module = '', ignore = [], keepFrames = 0, keepBytes = 0 } = options;
  const isText = (value: unknown) => typeof value === 'string';
  demand([simulation, level, module].every(isText), '`simulation`, `level` and `module` must be strings');
  demand(seed === seed >>> 0, '`seed` must be a whole number from 0 to 4294967295');
  demand(state !== undefined, 'pass the `state` at frame 0');
  demand(Array.isArray(ignore) && ignore.every(isText), '`ignore` must be an array of paths');
  demand(keepFrames >= 0 && keepBytes >= 0, '`keepFrames` and `keepBytes` must be 0 or more');
  const { firstFrame = 0, save, build = '' } = options;
  demand(
    firstFrame === firstFrame >>> 0 && firstFrame < MAX_FRAMES,
    `\`firstFrame\` must be a whole number from 0 to ${MAX_FRAMES - 1}`,
  );
  demand(
    firstFrame === 0 || save !== undefined,
    'with `firstFrame`, pass the `save` that the world was loaded from',
  );
  demand(isText(build), '`build` must be a string');
  for (const key of ['local', 'notes'] as const)
    if (options[key] !== undefined) escapeData(options[key], key, MAX_INPUT_DEPTH);
  const [unseen] = findUnseen(state, { ignore });
  demand(
    !unseen,
    `a digest cannot see ${unseen?.what} at "${unseen?.path}". Pass plain data, or \`ignore\` it`,
  );
}

/** Records a match as it is played, for `helio-verify replay`, `compare` and `check --from`. */
export function createRecorder<Input = unknown, State = unknown>(
  options: RecorderOptions<State>,
): Recorder<Input, State> {
  checkOptions(options);
  return new MatchRecorder(options);
}

class MatchRecorder implements Recorder {
  readonly #ignore: readonly string[];
  readonly #digester: Digester;
  readonly #file: RecorderFile;
  readonly #states: RecentStates;
  readonly #fields = new Map<string, FieldPrints>();
  readonly #firstFrame: number;
  /** From the first frame on. */
  #digests = new Uint32Array(1024);
  #frame: number;
  /** The first frame that is not in the file yet, and the inputs from there on. */
  #unwritten: number;
  #inputs: { frames: number; input: string }[] = [];
  #nextInput: string | undefined;
  #foundUnseen = false;
  #finished = false;

  constructor(options: RecorderOptions) {
    const { keepFrames = 180, keepBytes = 8 * 2 ** 20, ignore = [], firstFrame = 0, save } = options;
    const header = {
      ...options,
      local: options.local as Json,
      notes: options.notes as Json,
      save: save === undefined ? undefined : toStartingSave(firstFrame, save),
      kind: 'recording',
      version: 1,
      algorithm: DIGEST_ALGORITHM,
      ignore,
      engine: engineName(),
    };
    this.#firstFrame = firstFrame;
    this.#frame = firstFrame - 1;
    this.#unwritten = firstFrame;
    this.#ignore = [...ignore];
    this.#digester = new Digester({ ignore });
    this.#file = new RecorderFile(header, options.sink);
    this.#states = new RecentStates(keepFrames, keepBytes, this.#ignore);
    this.#recordState(options.state);
    this.flush();
  }

  get frame(): number {
    return this.#frame;
  }

  beforeStep(input: unknown, frame = this.#frame + 1): void {
    demand(!this.#finished, 'the recording is finished');
    demand(this.#nextInput === undefined, 'call afterStep before the next beforeStep');
    const next = this.#frame + 1;
    demand(
      frame === next,
      `frame ${next} is next, not ${frame}. ${this.#frame === 0 && frame > next ? 'A late joiner passes `firstFrame` and `save`' : 'Record each frame once, when it is confirmed'}`,
    );
    this.#nextInput = formatInput(input);
  }

  afterStep(state: unknown): string {
    const input = this.#nextInput as string;
    demand(input !== undefined, 'call beforeStep, with the input, before each step');
    demand(state !== undefined, 'pass afterStep the state');
    this.#recordState(state);
    this.#nextInput = undefined;
    const last = this.#inputs.at(-1);
    if (last?.input === input) last.frames++;
    else this.#inputs.push({ frames: 1, input });
    if (this.#frame % PIECE_FRAMES === 0 || this.#frame === MAX_FRAMES) {
      this.flush();
      this.#noteUnseen(state);
    }
    return this.digest(this.#frame) as string;
  }

  digest(frame: number): string | undefined {
    const isRecorded = frame === frame >>> 0 && frame >= this.#firstFrame && frame <= this.#frame;
    return isRecorded ? digestToHex(this.#digests, 2 * (frame - this.#firstFrame)) : undefined;
  }

  flush(): void {
    const start = this.#unwritten;
    if (start > this.#frame) return;
    const fields = [...this.#fields.values()];
    const piece = formatFramesPiece(
      { digests: this.#digests, fields, firstFrame: this.#firstFrame },
      start,
      this.#frame + 1,
      this.#inputs,
    );
    for (const { changes } of fields) changes.splice(0, changes.length - 1);
    this.#unwritten = this.#frame + 1;
    this.#inputs = [];
    this.#file.full ||= this.#frame > MAX_FRAMES;
    this.#file.add(piece);
  }

  text(): string {
    this.flush();
    return this.#file.text(this.#states.pieces());
  }

  finish(): void {
    if (this.#finished) return;
    this.flush();
    this.#file.close(this.#states.pieces());
    this.#finished = true;
    this.#nextInput = undefined;
  }

  #recordState(state: unknown): void {
    const frame = this.#frame + 1;
    const offset = 2 * (frame - this.#firstFrame);
    if (offset === this.#digests.length) {
      const digests = new Uint32Array(2 * offset);
      digests.set(this.#digests);
      this.#digests = digests;
    }
    this.#digester.write(state, this.#digests, offset);
    const prints = new Map<string, number>();
    for (const { name, digest } of this.#digester.fields(state)) {
      if (this.#fields.size < MAX_FIELDS && !this.#fields.has(name))
        this.#fields.set(name, { name, changes: [] });
      prints.set(name, fingerprint(...digest));
    }
    this.#states.keep(frame, state);
    for (const field of this.#fields.values()) notePrint(field, frame, prints.get(field.name) ?? 0);
    this.#frame = frame;
  }

  /** State that digests cannot see must not stop a running game, but the file's verdict must not be `match`. */
  #noteUnseen(state: unknown): void {
    const [unseen] = this.#foundUnseen ? [] : findUnseen(state, { ignore: this.#ignore });
    if (!unseen) return;
    this.#foundUnseen = true;
    this.#file.add(formatData({ unseen }));
  }
}
