// Runs one of our own scripts with V8's code cache. A check starts many processes, and each would compile the same code.
// The first that gets as far as importing something writes the cache, which then also has the functions called so far.

import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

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
// V8 passes over a cache that was made with other flags.
const script = new Script(readFileSync(file, 'utf8'), { filename, cachedData });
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

script.runInThisContext()(createRequire(filename), filename, importModule);
