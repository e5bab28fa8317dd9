import type { Json } from '../contract/case.ts';
import type { Unseen } from '../state/unseen.ts';
import { isSnapshot } from '../state/validate.ts';
import { countDigests, parseDigests } from './digests.ts';
import { type FieldPrints, readPrints } from './fingerprints.ts';
import { MAX_FIELDS } from './limits.ts';
import type { Recording } from './replay.ts';
import {
  asInteger,
  asList,
  asObject,
  asSpan,
  asText,
  checkFrames,
  damaged,
  type JsonObject,
} from './shapes.ts';
import type { SpanList } from './span-list.ts';

/** Puts the pieces of a golden replay or a recording together. */
export class PieceReader {
  readonly states: Recording['states'][number][] = [];
  readonly unseen: Unseen[] = [];
  ended = false;
  private readonly prints = new Map<string, FieldPrints>();
  private readonly list: SpanList;
  private readonly chunks: Uint32Array[] = [];
  private readonly firstFrame: number;
  private nextFrame: number;
  private lastStateFrame: number;

  constructor(pieces: readonly Json[], withInputs: boolean, firstFrame: number, list: SpanList) {
    this.list = list;
    this.firstFrame = firstFrame;
    this.nextFrame = firstFrame;
    this.lastStateFrame = firstFrame - 1;
    pieces.forEach((item, index) => {
      const where = `pieces[${index}]`;
      const piece = asObject(item, where);
      if (this.ended) damaged(`${where} comes after the end`);
      if (piece.end === true) this.ended = true;
      else if (piece.state !== undefined) this.readState(piece, where);
      else if (piece.unseen !== undefined) this.readUnseen(piece, where);
      else this.readFrames(piece, where, withInputs);
    });
  }

  fields(): FieldPrints[] {
    return [...this.prints.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
  }

  digests(): Uint32Array {
    const digests = new Uint32Array(2 * this.nextFrame);
    let at = 2 * this.firstFrame;
    for (const chunk of this.chunks) {
      digests.set(chunk, at);
      at += chunk.length;
    }
    return digests;
  }

  private readFrames(piece: JsonObject, where: string, withInputs: boolean): void {
    const start = this.nextFrame;
    if (piece.frame !== start)
      damaged(`${where} must start at frame ${start}; a piece is missing or out of order`);
    const digests = asText(piece.digests, `${where}.digests`);
    checkFrames(start - this.firstFrame + countDigests(digests) - 1);
    const words = parseDigests(digests);
    if (!words) damaged(`${where}.digests must be 64-bit digests in base64`);
    this.chunks.push(words);
    this.nextFrame += words.length / 2;
    if (withInputs)
      this.readInputs(piece, `${where}.inputs`, this.nextFrame - Math.max(start, this.firstFrame + 1));
    for (const [name, text] of Object.entries(asObject(piece.fields, `${where}.fields`))) {
      const field = this.prints.get(name) ?? { name, changes: [] };
      if (this.prints.set(name, field).size > MAX_FIELDS) damaged(`it names more than ${MAX_FIELDS} fields`);
      if (typeof text !== 'string' || !readPrints(field, text, start, this.nextFrame)) {
        damaged(`${where}.fields holds fingerprints that do not fit its frames`);
      }
    }
  }

  private readInputs(piece: JsonObject, where: string, frames: number): void {
    const before = this.list.frames;
    asList(piece.inputs, where).forEach((item, index) => {
      const [held, input] = asList(item, `${where}[${index}]`);
      this.list.add(asSpan(held, input, `${where}[${index}]`));
    });
    const read = this.list.frames - before;
    if (read !== frames) damaged(`${where} last ${read} frames, but the digests ${frames}`);
  }

  private readUnseen(piece: JsonObject, where: string): void {
    const { path, what } = asObject(piece.unseen, `${where}.unseen`);
    this.unseen.push({
      path: asText(path, `${where}.unseen.path`),
      what: asText(what, `${where}.unseen.what`),
    });
  }

  private readState({ frame, state }: JsonObject, where: string): void {
    if (!isSnapshot(state)) damaged(`${where}.state is not a kept state`);
    this.lastStateFrame = asInteger(frame, `${where}.frame`, this.lastStateFrame + 1, this.nextFrame - 1);
    if (this.list.keeps) this.states.push({ frame: this.lastStateFrame, state });
  }
}
