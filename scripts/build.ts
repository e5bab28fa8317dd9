/** Builds dist/: the source file for file, the CommonJS copies, and bundles of the portable functions and of our programs. */
import { execFileSync } from 'node:child_process';
import { chmodSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildCommonJs } from './build-commonjs.ts';
import { bundleMath } from './bundle-math.ts';
import { bundleRecorder, bundleScripts, bundleVerifier } from './bundle-programs.ts';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin', 'tsc');

rmSync(dist, { recursive: true, force: true });
execFileSync(process.execPath, [tsc, '--project', join(root, 'tsconfig.build.json')], { stdio: 'inherit' });
await bundleMath(dist);
await buildCommonJs(dist);
await bundleScripts(dist);
await bundleRecorder(dist);
await bundleVerifier(dist);
chmodSync(join(dist, 'cli', 'main.js'), 0o755);
