import { CellWriter, FULL_CELLS, LANES_AT } from '../cell-writer.ts';
import type { Accelerator } from '../digester.ts';
import { LANES, MULTIPLIER_A, MULTIPLIER_B, SHIFT_A, SHIFT_B } from '../hash.ts';
import { specialise } from './specialise.ts';
import {
  assemble,
  doWhile,
  f32x4,
  f64x2,
  I32,
  i32,
  i32x4,
  local,
  V128,
  v128,
  type WasmFunction,
} from './wasm-assembler.ts';

const VECTOR_BYTES = 16;
const STRIPE_BYTES = 4 * LANES;
const VECTORS = STRIPE_BYTES / VECTOR_BYTES;

// Both functions take the addresses of one or more whole stripes.
const [AT, END] = [0, 1];
const eachStripe = (body: WasmFunction['body']) =>
  doWhile(
    [...body, local.set(AT, i32.add(local.get(AT), i32.const(STRIPE_BYTES)))],
    i32.lt_u(local.get(AT), local.get(END)),
  );
const stripeVector = (index: number) => v128.load(VECTOR_BYTES * index, local.get(AT));

/** `absorbStripes` of hash.ts, four lanes at a time. */
function absorb(): WasmFunction {
  const [multiplierA, multiplierB, firstLane] = [2, 3, 4];
  const lanes = Array.from({ length: 2 * VECTORS }, (_, index) => firstLane + index);
  const address = (lane: number) => 4 * LANES_AT + VECTOR_BYTES * (lane - firstLane);
  const xorShift = (lane: number, shift: number) =>
    local.set(lane, v128.xor(local.get(lane), i32x4.shr_u(local.get(lane), i32.const(shift))));
  const round = (a: number, index: number) => {
    const b = a + VECTORS;
    return [
      local.set(a, i32x4.mul(v128.xor(local.get(a), stripeVector(index)), local.get(multiplierA))),
      xorShift(a, SHIFT_A),
      local.set(b, i32x4.mul(i32x4.add(local.get(b), local.get(a)), local.get(multiplierB))),
      xorShift(b, SHIFT_B),
    ];
  };
  return {
    params: [I32, I32],
    results: [],
    locals: [multiplierA, multiplierB, ...lanes].map(() => V128),
    body: [
      local.set(multiplierA, i32x4.splat(i32.const(MULTIPLIER_A))),
      local.set(multiplierB, i32x4.splat(i32.const(MULTIPLIER_B))),
      ...lanes.map((lane) => local.set(lane, v128.load(address(lane), i32.const(0)))),
      eachStripe(lanes.slice(0, VECTORS).flatMap(round)),
      ...lanes.map((lane) => v128.store(address(lane), i32.const(0), local.get(lane))),
    ],
  };
}

/** A sum is NaN if a term is. Opposite infinities also give NaN, which only costs a slower scan. */
function mayHoldNaN({ add, ne }: typeof f32x4): WasmFunction {
  const [sum, found] = [2, 3];
  return {
    params: [I32, I32],
    results: [I32],
    locals: [V128, V128],
    body: [
      eachStripe([
        local.set(sum, add(add(stripeVector(0), stripeVector(1)), add(stripeVector(2), stripeVector(3)))),
        local.set(found, v128.or(local.get(found), ne(local.get(sum), local.get(sum)))),
      ]),
      v128.any_true(local.get(found)),
    ],
  };
}

interface SimdExports {
  readonly memory: WebAssembly.Memory;
  absorb(start: number, end: number): void;
  mayHoldNaN32(start: number, end: number): number;
  mayHoldNaN64(start: number, end: number): number;
}

/** From this length on, copying a string is worth a call into the runtime. */
const LONG_TEXT = 128;

/** A writer whose buffer is WebAssembly memory, so that cells are hashed without being copied. */
class SimdWriter extends CellWriter {
  readonly #exports: SimdExports;
  readonly #buffer: Buffer;

  constructor(exports: SimdExports) {
    super(exports.memory.buffer);
    this.#exports = exports;
    this.#buffer = Buffer.from(exports.memory.buffer);
  }

  override text(tag: number, text: string, start: number): number {
    if (text.length < LONG_TEXT) return super.text(tag, text, start);
    let at = this.cell(text.length, tag, start);
    for (let done = 0; done < text.length; ) {
      const piece = text.slice(done, done + 4 * (FULL_CELLS - at));
      const end = at + ((piece.length + 3) >> 2);
      this.floats[end - 1] = 0;
      this.#buffer.write(piece, 8 * at, 'utf16le');
      done += piece.length;
      at = end < FULL_CELLS ? end : this.flush(end);
    }
    return at;
  }

  protected override absorbStripes(cells: number): void {
    this.#exports.absorb(0, 8 * cells);
  }

  protected override unifyNaNs(size: number, start: number, end: number): void {
    const bytes = (8 * (end - start)) & -STRIPE_BYTES;
    const scan = size === 8 ? this.#exports.mayHoldNaN64 : this.#exports.mayHoldNaN32;
    const clean = size > 2 && bytes > 0 && !scan(8 * start, 8 * start + bytes);
    super.unifyNaNs(size, clean ? start + bytes / 8 : start, end);
  }
}

/** Encoders made for each shape, and hashing in SIMD. Either is left out where the runtime forbids it. */
export async function loadAccelerator(): Promise<Accelerator | undefined> {
  const bytes = assemble({
    absorb: absorb(),
    mayHoldNaN32: mayHoldNaN(f32x4),
    mayHoldNaN64: mayHoldNaN(f64x2),
  });
  let writer: CellWriter;
  try {
    // Compiled at once: the module is tiny, and a game's fake timers cannot stall this.
    writer = new SimdWriter(
      new WebAssembly.Instance(new WebAssembly.Module(bytes)).exports as unknown as SimdExports,
    );
  } catch {
    // No WebAssembly (`--jitless`), no SIMD, or no room for its address space (`ulimit -v`).
    writer = new CellWriter();
  }
  return specialise(writer);
}
