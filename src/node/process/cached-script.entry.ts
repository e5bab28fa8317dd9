// Runs one of our own scripts with V8's code cache. A check starts many processes, and each would compile the same code.
// The first that gets as far as importing something writes the cache, which then also has the functions called so far.

import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';

// V8 passes over a cache that was made with other flags, and so over Node's cache of its own modules. The heap keeps
// the limit that it was made with.
if (process.execArgv.some((flag) => flag.startsWith('--max-old-space-size=')))
  setFlagsFromString('--max-old-space-size=0');

const [file] = process.argv.splice(2, 1) as [string];
const cacheFile = `${file}.cache`;
const filename = pathToFileURL(file).href;

function readCache(): Buffer | undefined {
  try {
    return readFileSync(cacheFile);
  } catch {
    return undefined;
  }
}

const cachedData = readCache();
const code = `(function (require, __filename, importModule) {${readFileSync(file, 'utf8')}\n})`;
const script = new Script(code, { filename, cachedData });
let isCached = cachedData !== undefined;

function importModule(url: string): Promise<unknown> {
  try {
    if (!isCached) {
      isCached = true;
      const draft = `${cacheFile}.${process.pid}`;
      writeFileSync(draft, script.createCachedData());
      renameSync(draft, cacheFile);
    }
  } catch {
    // The next process only starts more slowly.
  }
  return import(url);
}

script.runInThisContext()(createRequire(file), file, importModule);
