import { expectCount, show } from './arguments.ts';

/** Scratch memory for one display frame. */
export class FrameArena {
  private readonly buffer: ArrayBuffer;
  private top = 0;

  constructor(capacityBytes: number) {
    expectCount('frameArenaBytes', capacityBytes);
    this.buffer = new ArrayBuffer(capacityBytes);
  }

  get capacityBytes(): number {
    return this.buffer.byteLength;
  }

  get usedBytes(): number {
    return this.top;
  }

  /** A block whose `byteOffset` is a multiple of `alignment`. It is valid until the next `reset`. */
  alloc(sizeBytes: number, alignment = 8): Uint8Array {
    expectCount('sizeBytes', sizeBytes);
    if (alignment !== (alignment | 0) || alignment < 1 || (alignment & (alignment - 1)) !== 0) {
      throw new RangeError(`alignment must be a power of two, not ${show(alignment)}.`);
    }
    const start = Math.ceil(this.top / alignment) * alignment;
    if (start + sizeBytes > this.capacityBytes) {
      throw new RangeError(
        `The frame arena overflowed: ${sizeBytes} bytes at offset ${start} do not fit in ${this.capacityBytes}. Raise frameArenaBytes.`,
      );
    }
    this.top = start + sizeBytes;
    // What an earlier frame left here depends on the frame rate, so it is cleared.
    return new Uint8Array(this.buffer, start, sizeBytes).fill(0);
  }

  reset(): void {
    this.top = 0;
  }
}
