import { countFrames, type Json, MAX_FRAMES, MAX_INPUT_DEPTH } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { escapeData, nestsDeeperThan } from './data.ts';
import { MAX_FILE_DEPTH } from './limits.ts';
import {
  formatFramesPiece,
  formatHeader,
  PIECE_FRAMES,
  PIECES_CLOSE,
  PIECES_OPEN,
  PIECES_SEPARATOR,
} from './pieces.ts';
import type { CaseReplay, FailureReplay, GoldenReplay } from './replay.ts';

const LINE_LENGTH = 80;

/** Indents what is too long for a line, but keeps each input span on one. */
function layOut(value: Json, indent: string): string {
  const line = JSON.stringify(value);
  if (typeof value !== 'object' || value === null || line.length <= LINE_LENGTH || 'input' in value)
    return line;
  const inner = `${indent}  `;
  if (Array.isArray(value))
    return `[\n${value.map((item) => inner + layOut(item, inner)).join(',\n')}\n${indent}]`;
  const lines = Object.entries(value).map(
    ([key, item]) => `${inner}${JSON.stringify(key)}: ${layOut(item, inner)}`,
  );
  return `{\n${lines.join(',\n')}\n${indent}}`;
}

function formatKey(key: string, value: unknown): string {
  return `  "${key}": ${layOut(escapeData(value, key, MAX_FILE_DEPTH - 1), '  ')}`;
}

function formatPieces(replay: GoldenReplay): string {
  const pieces: string[] = [];
  const count = replay.digests.length / 2;
  for (let start = 0, end = 1; start < count; start = end, end = Math.min(count, end + PIECE_FRAMES)) {
    pieces.push(formatFramesPiece(replay, start, end));
  }
  return PIECES_OPEN + pieces.join(PIECES_SEPARATOR) + PIECES_CLOSE;
}

/** The text of a replay's file; recordings are the recorder's to write. Refuses a case that `parseReplay` would refuse as past a limit. */
export function formatReplay(replay: FailureReplay | CaseReplay | GoldenReplay): string {
  const inputs = replay.case.inputs.filter((span) => span.frames > 0);
  if (countFrames(inputs) > MAX_FRAMES) throw new Refusal(`A replay holds at most ${MAX_FRAMES} frames.`);
  if (inputs.some((span) => nestsDeeperThan(span.input, MAX_INPUT_DEPTH))) {
    throw new Refusal(`An input may nest at most ${MAX_INPUT_DEPTH} deep.`);
  }
  if (replay.kind === 'case') {
    const keptFor = replay.keptFor ? `${formatKey('keptFor', replay.keptFor)},\n` : '';
    return `${formatHeader({ ...replay, ...replay.case, version: 2 })}${keptFor}${formatKey('inputs', inputs)}\n}\n`;
  }
  const images = replay.kind === 'golden' && replay.images;
  const header = formatHeader({ ...(images && { version: 2 }), ...replay, ...replay.case });
  const start = `${header}${images ? `${formatKey('images', images)},\n` : ''}${formatKey('inputs', inputs)},\n`;
  if (replay.kind === 'golden') return start + formatPieces(replay);
  return `${start}${formatKey('failure', replay.failure)}\n}\n`;
}
