import type { Accelerator } from '../trace/state/digester.ts';
import { createEncoder } from '../trace/state/encode.ts';
import { Tape } from '../trace/state/tape.ts';

export async function loadAccelerator(): Promise<Accelerator | undefined> {
  const tape = new Tape();
  return { tape, createEncoder: () => createEncoder(tape) };
}
