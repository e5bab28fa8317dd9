// Cleans up after a verifier that was killed, which a game in an endless loop could never do itself.
// Each line of input has the verifier's processes and its folder of temporary files. The input ends when the verifier does.

import { splitLines } from '../../protocol/wire.ts';
import { cleanUp, type ProcessRecord, removeScratch } from './clean-up.ts';

let left: { running: ProcessRecord[]; scratch?: string } = { running: [] };
const read = splitLines((line) => {
  left = JSON.parse(line);
});
process.stdin.setEncoding('utf8').on('data', read);
process.stdin.on('close', () => {
  left.running.forEach(cleanUp);
  removeScratch(left.scratch);
});
