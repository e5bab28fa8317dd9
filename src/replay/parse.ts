import {
  type CaseStart,
  countFrames,
  type InputSpan,
  type Json,
  MAX_FRAMES,
  mergeSpans,
  type StartingSave,
} from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { HOLD_NAMES, isHoldList } from '../contract/simulation.ts';
import { DIGEST_ALGORITHM } from '../state/digester.ts';
import { unescapeData } from './data.ts';
import { MAX_FILE_BYTES, MAX_IMAGES } from './limits.ts';
import { PieceReader } from './read-pieces.ts';
import {
  type CaseReplay,
  FORMAT_NAME,
  FORMAT_VERSION,
  type GoldenImages,
  type Reached,
  type Replay,
  type SavedCase,
} from './replay.ts';
import { scanJson } from './scan.ts';
import {
  asInteger,
  asList,
  asObject,
  asSpan,
  asText,
  asTexts,
  damaged,
  isObject,
  type JsonObject,
} from './shapes.ts';

const NOT_A_REPLAY = `is not a replay file: it lacks "format": "${FORMAT_NAME}"`;
const TRUNCATED = 'is truncated: it ends in the middle. Get the whole file, or make it again';
const UPGRADE = 'Upgrade helio-verify to read it';

export const TOO_LARGE = `is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, which is the limit for a replay file`;

/** Text from the file, made safe for a message. */
function quote(text: string): string {
  return `"${text.slice(0, 60).replace(/[^ -~]/g, '?')}"`;
}

function parseJson(text: string): Json {
  try {
    return JSON.parse(text);
  } catch (error) {
    // The engine's message may quote the file.
    return damaged(`it is not valid JSON (${(error as Error).message.replace(/[^ -~]+/g, ' ')})`);
  }
}

function parseDocument(text: string): { document: JsonObject; cut: boolean } {
  if (text.length > MAX_FILE_BYTES) throw new Refusal(TOO_LARGE);
  if (!/\S/.test(text)) throw new Refusal('is empty');
  if (!/^\s*\{/.test(text)) {
    if (/"format":\s*"helio-verify replay"/.test(text)) damaged('there is text before its opening brace');
    throw new Refusal(NOT_A_REPLAY);
  }
  if (!text.includes(FORMAT_NAME)) {
    const isStart = `{"format":"${FORMAT_NAME}`
      .replace(' ', '')
      .startsWith(text.slice(0, 200).replace(/\s/g, ''));
    throw new Refusal(isStart ? TRUNCATED : NOT_A_REPLAY);
  }
  const { json, cut } = scanJson(text);
  if (json === undefined) throw new Refusal(TRUNCATED);
  const document = parseJson(json);
  if (!isObject(document) || document.format !== FORMAT_NAME) throw new Refusal(NOT_A_REPLAY);
  const version = asInteger(document.version, '"version"', 1);
  if (version > FORMAT_VERSION) {
    throw new Refusal(
      `is of a newer format, version ${version}; this one reads up to version ${FORMAT_VERSION}. ${UPGRADE}`,
    );
  }
  if (cut && (document.kind !== 'recording' || !document.pieces)) throw new Refusal(TRUNCATED);
  return { document: unescapeData(document as Json) as JsonObject, cut };
}

function readInputs(document: JsonObject): InputSpan[] {
  return asList(document.inputs, '"inputs"').map((item, index) => {
    const { frames, input } = asObject(item, `inputs[${index}]`);
    return asSpan(frames, input, `inputs[${index}]`);
  });
}

function readSave(value: Json): StartingSave {
  const { frame, data, bytes } = asObject(value, '"save"');
  const at = { frame: asInteger(frame, 'save.frame', 0, MAX_FRAMES) };
  if (data !== undefined) return { ...at, data };
  return typeof bytes === 'string' && /^[A-Za-z0-9+/]*$/.test(bytes)
    ? { ...at, bytes }
    : damaged('"save" must have `data`, or `bytes` in base64');
}

/** In version 1 these keys meant nothing, so a file may have them for a purpose of its own. */
function readPlayer({ version, local, save }: JsonObject): Pick<CaseStart, 'local' | 'save'> {
  if (version === 1) return {};
  return { ...(local !== undefined && { local }), ...(save !== undefined && { save: readSave(save) }) };
}

function readCase(document: JsonObject, inputs: InputSpan[]): SavedCase {
  if (countFrames(inputs) > MAX_FRAMES)
    throw new Refusal(`holds more than ${MAX_FRAMES} frames, which is the limit`);
  const { hold } = document;
  if (hold !== undefined && !isHoldList(hold))
    damaged(`"hold" must be a list of some of ${HOLD_NAMES.join(' and ')}`);
  return {
    simulation: asText(document.simulation, '"simulation"'),
    ...(document.module === undefined ? {} : { module: asText(document.module, '"module"') }),
    ...(isHoldList(hold) && { hold }),
    case: {
      level: asText(document.level, '"level"'),
      seed: asInteger(document.seed, '"seed"', 0, 2 ** 32 - 1),
      ...readPlayer(document),
      inputs,
    },
  };
}

function readImages(value: Json, lastFrame: number): GoldenImages {
  const { of, frames } = asObject(value, '"images"');
  if (of !== 'page' && of !== 'canvas') return damaged('images.of must be "page" or "canvas"');
  const listed = asList(frames, 'images.frames');
  if (listed.length === 0 || listed.length > MAX_IMAGES)
    damaged(`images.frames must list 1 to ${MAX_IMAGES} frames`);
  const numbers = listed.map((frame, index) => asInteger(frame, `images.frames[${index}]`, 0, lastFrame));
  return { frames: [...new Set(numbers)].sort((a, b) => a - b), of };
}

function readDigested(document: JsonObject, kind: 'golden' | 'recording', cut: boolean): Replay {
  const algorithm = asText(document.algorithm, '"algorithm"');
  if (algorithm !== DIGEST_ALGORITHM) {
    throw new Refusal(
      `uses the unknown digest algorithm ${quote(algorithm)}, not "${DIGEST_ALGORITHM}". ${UPGRADE}`,
    );
  }
  const firstFrame = readPlayer(document).save?.frame ?? 0;
  const pieces = new PieceReader(asList(document.pieces, '"pieces"'), kind === 'recording', firstFrame);
  const digested = {
    ...readCase(document, kind === 'recording' ? mergeSpans(pieces.spans) : readInputs(document)),
    algorithm,
    ignore: asTexts(document.ignore, '"ignore"'),
    engine: asText(document.engine, '"engine"'),
    digests: pieces.digests(),
    fields: pieces.fields(),
  };
  if (kind === 'recording') {
    const { build, notes } = document;
    const about = { ...(typeof build === 'string' && { build }), ...(notes !== undefined && { notes }) };
    return {
      kind,
      ...digested,
      ...about,
      states: pieces.states,
      unseen: pieces.unseen,
      cutOff: cut || !pieces.ended,
    };
  }
  const needed = firstFrame + countFrames(digested.case.inputs) + 1;
  const held = digested.digests.length / 2;
  if (held !== needed) damaged(`its inputs need ${needed} digests, but it holds ${held}. Record it again`);
  const { images } = document;
  return { kind, ...digested, ...(images !== undefined && { images: readImages(images, needed - 1) }) };
}

/** A file may have this key for a purpose of its own, so any other shape is passed over. */
function readKeptFor({ keptFor }: JsonObject): Pick<CaseReplay, 'keptFor'> {
  const isReached = isObject(keptFor) && Object.values(keptFor).every((value) => typeof value === 'number');
  return isReached ? { keptFor: keptFor as Reached } : {};
}

function readKind({ document, cut }: { document: JsonObject; cut: boolean }): Replay {
  const kind = asText(document.kind, '"kind"');
  if (kind === 'golden' || kind === 'recording') return readDigested(document, kind, cut);
  if (kind === 'case') return { kind, ...readCase(document, readInputs(document)), ...readKeptFor(document) };
  if (kind !== 'failure') {
    throw new Refusal(
      `is of the unknown kind ${quote(kind)}; this version reads "failure", "case", "golden" and "recording"`,
    );
  }
  const failure = asObject(document.failure, '"failure"') as Json;
  return { kind, ...readCase(document, readInputs(document)), failure };
}

/** Reads the text of a replay's file, or throws a `Refusal` that begins with `fileName`. */
export function parseReplay(text: string, fileName: string): Replay {
  try {
    return readKind(parseDocument(text.replace(/^\uFEFF+/, '')));
  } catch (error) {
    throw error instanceof Refusal ? new Refusal(`${fileName} ${error.message}.`) : error;
  }
}
