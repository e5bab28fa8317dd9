import { readFileSync } from 'node:fs';
import { noteRead } from '../../files/reads.ts';

export const PLUGIN_IMPORT = "import { helioVerify } from 'helio-verify/vitest-plugin';";

/** What `init` writes where vitest has no configuration. */
export const OWN_CONFIG = `// The plugin lets watch mode, related, --changed and --coverage see the game's files.
${PLUGIN_IMPORT}

export default { plugins: [helioVerify()] };
`;

/** A formatter may have been over it. */
const bare = (code: string) => code.replace(/^\s*\/\/.*/gm, '').replace(/[\s;,'"]/g, '');

/** Such a file says nothing of how a game loads, and is not worth the second that Vite takes to start. */
export function onlyNamesOurPlugin(configFile: string): boolean {
  noteRead(configFile);
  try {
    return bare(readFileSync(configFile, 'utf8')) === bare(OWN_CONFIG);
  } catch {
    // Vite will say what is wrong with it.
    return false;
  }
}
