import { MAX_INPUT_DEPTH, type StartingSave } from '../../contract/case.ts';
import { Refusal } from '../../contract/refusal.ts';
import { toBase64 } from '../../state/base64.ts';
import { kindOf } from '../../state/kinds.ts';
import { escapeData, unescapeData } from '../data.ts';

/** A copy of the save from which a recording starts, as its file holds it. */
export function toStartingSave(frame: number, save: unknown): StartingSave {
  if (typeof save === 'object' && save !== null && kindOf(save) === 'Uint8Array')
    return { frame, bytes: toBase64(save as Uint8Array) };
  try {
    return { frame, data: unescapeData(escapeData(save, 'save', MAX_INPUT_DEPTH)) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    throw new Refusal(
      `Recorder: ${error.message} Pass the save as it was sent: JSON data, a string or a Uint8Array.`,
    );
  }
}
