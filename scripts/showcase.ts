/** The second half of `npm start`: runs the built command on a game with one fault, as a user would. */
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';

const cwd = join(import.meta.dirname, '..');
const out = '.helio/demo';
const args = ['check', 'examples/marble.sim.ts', '--checks', 'repeat', '--bail', '--seed', '1', '--out', out];

// A failure that an earlier demo saved would be played first, and there would be no search to show.
rmSync(join(cwd, out), { recursive: true, force: true });
console.log('A marble on the physics library cannon-es. Does it play the same way twice?\n');
console.log(`$ npx helio-verify ${args.join(' ')}`);
const { status } = spawnSync(process.execPath, ['dist/cli/main.js', ...args], { cwd, stdio: 'inherit' });
// Finding the fault is what success means here.
process.exitCode = status === 1 ? 0 : 1;
