/** Wrong usage, an unreadable file, a malformed simulation or a limit passed: exit status 2. */
export class Refusal extends Error {
  override readonly name = 'Refusal';
}
