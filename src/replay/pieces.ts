import { type CaseStart, type InputSpan, MAX_INPUT_DEPTH } from '../contract/case.ts';
import { escapeData } from './data.ts';
import { formatDigests } from './digests.ts';
import { formatPrints } from './fingerprints.ts';
import { MAX_FILE_DEPTH } from './limits.ts';
import { type DigestedReplay, FORMAT_NAME, type Recording } from './replay.ts';

/** The frames in a full piece, which is the most that a crash loses. */
export const PIECE_FRAMES = 60;

export interface Header
  extends CaseStart,
    Pick<Recording, 'simulation' | 'module' | 'hold' | 'build' | 'notes'>,
    Partial<Pick<DigestedReplay, 'algorithm' | 'ignore' | 'engine'>> {
  readonly kind: string;
  readonly version?: number;
}

/** One line of JSON. */
export function formatData(value: unknown): string {
  return JSON.stringify(escapeData(value, 'replay', MAX_FILE_DEPTH));
}

export function formatInput(input: unknown): string {
  return JSON.stringify(escapeData(input, 'input', MAX_INPUT_DEPTH));
}

/** The file's first lines. The last one ends with a comma. */
export function formatHeader(header: Header): string {
  const { kind, simulation, module, level, seed, local, save, build, notes, algorithm, ignore, engine } =
    header;
  const hold = header.hold?.length ? header.hold : undefined;
  const keys = {
    kind,
    simulation,
    module,
    level,
    seed,
    local,
    hold,
    build,
    notes,
    algorithm,
    ignore,
    engine,
    save,
    tape: header.tape,
  };
  const version = Math.max(
    header.tape ? 3 : hold || save || local !== undefined ? 2 : 1,
    header.version ?? 1,
  );
  const lines = Object.entries({ format: FORMAT_NAME, version, ...keys })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `  "${key}": ${formatData(value)},\n`);
  return `{\n${lines.join('')}`;
}

export const PIECES_OPEN = '  "pieces": [\n    ';
export const PIECES_SEPARATOR = ',\n    ';
export const PIECES_CLOSE = '\n  ]\n}\n';

/** Without this last piece, a recording is cut off. */
export const END_PIECE = '{"end":true}';

/** The frames from `start` up to `end`, with `digests` beginning at `firstFrame`. Only a recording keeps its inputs here, each as `formatInput` gives it. */
export function formatFramesPiece(
  { digests, fields, firstFrame = 0 }: Pick<DigestedReplay, 'digests' | 'fields'> & { firstFrame?: number },
  start: number,
  end: number,
  inputs?: readonly InputSpan<string>[],
): string {
  const spans = inputs ? `"inputs":[${inputs.map(({ frames, input }) => `[${frames},${input}]`)}],` : '';
  const base64 = formatDigests(digests.subarray(2 * (start - firstFrame), 2 * (end - firstFrame)));
  const prints = fields.map((field) => [field.name, formatPrints(field, start, end)]);
  const changed = Object.fromEntries(prints.filter(([, text]) => text));
  return `{"frame":${start},${spans}"digests":"${base64}","fields":${formatData(changed)}}`;
}
