import type { InputSpan } from '../contract/case.ts';
import { checkFrames } from './shapes.ts';

/** The inputs of a file as they are read. */
export class SpanList {
  frames = 0;
  /** Empty unless it keeps them. */
  readonly spans: InputSpan[] = [];
  readonly keeps: boolean;

  constructor(keeps: boolean) {
    this.keeps = keeps;
  }

  add(span: InputSpan): void {
    this.frames += span.frames;
    checkFrames(this.frames);
    if (this.keeps) this.spans.push(span);
  }
}
