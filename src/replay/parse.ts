import {
  type CaseStart,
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
import { isView, PART_LENGTH, parseJson, readJson, replaceViews } from './lazy-json.ts';
import { MAX_FILE_BYTES, MAX_IMAGES } from './limits.ts';
import { PieceReader } from './read-pieces.ts';
import { readTapeStart, readTasks, requireHashes } from './read-tape.ts';
import {
  type CaseReplay,
  type FailureReplay,
  FORMAT_NAME,
  FORMAT_VERSION,
  type GoldenImages,
  type PageRecording,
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
import { SpanList } from './span-list.ts';
import { sourcesOf, tapedCase, withoutSources } from './taped-case.ts';

const NOT_A_REPLAY = `is not a replay file: it lacks "format": "${FORMAT_NAME}". To check a replay or a log in a format of your own, read it in the simulation's \`examples\``;
const TRUNCATED = 'is truncated: it ends in the middle. Get the whole file, or make it again';
const UPGRADE = 'Upgrade helio-verify to read it';

export const NOT_TEXT =
  'is not text in UTF-8, nor in UTF-16 with a byte order mark. If it is a replay file, save it again as UTF-8';
export const TOO_LARGE = `is larger than ${MAX_FILE_BYTES / 2 ** 20} MiB, which is the limit for a replay file`;

/** Text from the file, made safe for a message. */
function quote(text: string): string {
  return `"${text.slice(0, 60).replace(/[^ -~]/g, '?')}"`;
}

function parseDocument(text: string): { document: JsonObject; cut: boolean } {
  if (text.length > MAX_FILE_BYTES) throw new Refusal(TOO_LARGE);
  if (!/\S/.test(text)) throw new Refusal('is empty');
  if (text.slice(0, 2).includes('\0')) throw new Refusal(NOT_TEXT);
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
  const { close, intactLength } = scanJson(text, 0);
  const cut = close === undefined;
  if (cut && intactLength === 0) throw new Refusal(TRUNCATED);
  const json = cut ? `${text.slice(0, intactLength)}]}` : text;
  const document =
    json.length > PART_LENGTH ? readJson(json, { start: 0, end: json.length }) : parseJson(json);
  if (!isObject(document) || document.format !== FORMAT_NAME) throw new Refusal(NOT_A_REPLAY);
  const version = asInteger(document.version, '"version"', 1);
  if (version > FORMAT_VERSION) {
    throw new Refusal(
      `is of a newer format, version ${version}; this one reads up to version ${FORMAT_VERSION}. ${UPGRADE}`,
    );
  }
  if (cut && (document.kind !== 'recording' || !document.pieces)) throw new Refusal(TRUNCATED);
  // Only now, as a newer format may have other escapes.
  return { document: isView(document) ? document : (unescapeData(document as Json) as JsonObject), cut };
}

function readInputs(document: JsonObject, list: SpanList): InputSpan[] {
  asList(document.inputs, '"inputs"').forEach((item, index) => {
    const { frames, input } = asObject(item, `inputs[${index}]`);
    list.add(asSpan(frames, input, `inputs[${index}]`));
  });
  return list.spans;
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
function readPlayer({ version, local, save, tape }: JsonObject): Omit<CaseStart, 'level' | 'seed'> {
  if (version === 1) return {};
  return {
    ...(local !== undefined && { local }),
    ...(save !== undefined && { save: readSave(save) }),
    ...(version !== 2 && tape !== undefined && { tape: readTapeStart(tape) }),
  };
}

function readCase(document: JsonObject, inputs: InputSpan[]): SavedCase {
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

function readDigested(
  document: JsonObject,
  kind: 'golden' | 'recording',
  cut: boolean,
  list: SpanList,
): Replay {
  const algorithm = asText(document.algorithm, '"algorithm"');
  if (algorithm !== DIGEST_ALGORITHM) {
    throw new Refusal(
      `uses the unknown digest algorithm ${quote(algorithm)}, not "${DIGEST_ALGORITHM}". ${UPGRADE}`,
    );
  }
  const firstFrame = readPlayer(document).save?.frame ?? 0;
  const pieces = new PieceReader(asList(document.pieces, '"pieces"'), kind === 'recording', firstFrame, list);
  const digested = {
    ...readCase(document, kind === 'recording' ? list.spans : readInputs(document, list)),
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
  const needed = firstFrame + list.frames + 1;
  const held = digested.digests.length / 2;
  if (held !== needed) damaged(`its inputs need ${needed} digests, but it holds ${held}. Record it again`);
  const { images } = document;
  const version = document.version as number;
  if (version >= 3) digested.case = { ...digested.case, version };
  return { kind, ...digested, ...(images !== undefined && { images: readImages(images, needed - 1) }) };
}

function readPageRecording(document: JsonObject): PageRecording {
  const tasks = readTasks(document.tasks, '"tasks"');
  requireHashes(tasks, document.cutOff === true);
  const read = { ...readCase(document, []), tasks };
  replaceViews(read);
  const { tape = damaged('it has no "tape"') } = read.case;
  const exact = tapedCase(read.case, tape, read.tasks);
  const { tasks: _, ...saved } = read;
  return {
    ...{ kind: 'page-recording', ...saved, exact, case: withoutSources(exact, sourcesOf(exact)) },
    ...{ engine: asText(document.engine, '"engine"'), cutOff: document.cutOff === true },
  };
}

/** A file may have this key for a purpose of its own, so any other shape is passed over. */
function readKeptFor({ keptFor }: JsonObject): Pick<CaseReplay, 'keptFor'> {
  const isReached =
    isObject(keptFor) &&
    !isView(keptFor) &&
    Object.values(keptFor).every((value) => typeof value === 'number');
  return isReached ? { keptFor: keptFor as Reached } : {};
}

function readKind({ document, cut }: { document: JsonObject; cut: boolean }, keeps: boolean): Replay {
  const list = new SpanList(keeps);
  const kind = asText(document.kind, '"kind"');
  if (kind === 'golden' || kind === 'recording') return readDigested(document, kind, cut, list);
  if (kind === 'case')
    return { kind, ...readCase(document, readInputs(document, list)), ...readKeptFor(document) };
  if (kind !== 'failure') {
    throw new Refusal(
      `is of the unknown kind ${quote(kind)}; this version reads "failure", "case", "golden", "recording" and "page-recording"`,
    );
  }
  const failure = asObject(document.failure, '"failure"') as Json;
  return { kind, ...readCase(document, readInputs(document, list)), failure };
}

/**
 * Reads the text of a replay's file, or throws a `Refusal` that begins with `fileName`. `checkFailure` may refuse the
 * details of a long failure in the same way, before they are all in memory.
 */
export function parseReplay(
  text: string,
  fileName: string,
  checkFailure?: (replay: FailureReplay) => void,
): Replay {
  try {
    const parsed = parseDocument(text.replace(/^\uFEFF+/, ''));
    if (parsed.document.kind === 'page-recording') return readPageRecording(parsed.document);
    // A long file is first read through with nothing kept, so that damage at its end costs no memory either.
    if (isView(parsed.document)) readKind(parsed, false);
    const replay = readKind(parsed, true);
    if (replay.kind === 'failure' && isView(replay.failure)) checkFailure?.(replay);
    replaceViews(replay);
    if (replay.kind !== 'recording') return replay;
    return { ...replay, case: { ...replay.case, inputs: mergeSpans(replay.case.inputs) } };
  } catch (error) {
    const lacksName = error instanceof Refusal && !error.message.startsWith(`${fileName} `);
    throw lacksName ? new Refusal(`${fileName} ${error.message}.`) : error;
  }
}
