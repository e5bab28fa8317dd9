import { readdirSync, readFileSync } from 'node:fs';

/** Every process with this text in its environment or its command line, which Chromium's overwrite it with. */
export function processesMarked(mark: string): string[] {
  return readdirSync('/proc').flatMap((pid) => {
    try {
      const [environment, command] = ['environ', 'cmdline'].map((file) =>
        readFileSync(`/proc/${pid}/${file}`, 'utf8'),
      );
      return (environment + command).includes(mark) ? [command] : [];
    } catch {
      return [];
    }
  });
}
