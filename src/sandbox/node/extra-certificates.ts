import { readFileSync } from 'node:fs';
import { createRequire, syncBuiltinESMExports } from 'node:module';
import type { SecureContextOptions } from 'node:tls';
import { wrapMethod } from '../patching.ts';

/**
 * Stands in for `NODE_EXTRA_CA_CERTS`. With that variable, Node parses every certificate as it starts, which takes
 * longer than all the rest of starting. This reads them only if the game makes a TLS connection.
 */
export function trustLater(file: string): void {
  const tls: typeof import('node:tls') = createRequire(import.meta.url)('node:tls');
  process.env.NODE_EXTRA_CA_CERTS = file;
  let trusted: string[] | undefined;
  wrapMethod(tls, 'createSecureContext', (real, self, [given]) => {
    const options = (given ?? {}) as SecureContextOptions;
    try {
      trusted ??= [...tls.rootCertificates, readFileSync(file, 'utf8')];
    } catch {
      // Node, too, goes on without a file that it cannot read.
    }
    return real.call(self, { ...options, ca: options.ca ?? trusted });
  });
  syncBuiltinESMExports();
}
