// With a V8 flag set, V8 refuses the code cache of Node's own modules, and each thread compiles those again. That would be
// a tenth of a small game's check. The heap keeps the limit that it was made with.
import { setFlagsFromString } from 'node:v8';

if (process.execArgv.some((flag) => flag.startsWith('--max-old-space-size=')))
  setFlagsFromString('--max-old-space-size=0');
