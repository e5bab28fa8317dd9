/** "1 frame", "2 frames". */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}

export const round = (value: number) => Number(value.toFixed(2));

export const dayOf = (ms: number) => new Date(ms).toISOString().slice(0, 10);

const MAX_LISTED = 4;

export function listed(items: readonly (string | number)[]): string {
  const more = items.length - MAX_LISTED;
  return items.slice(0, MAX_LISTED).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

export const describePath = (path: string) => (path ? `\`${path}\`` : 'the root of the state');

/** "`Math.sin` at game.js:3, `sort` at game.js:9". */
export function describeCalls(calls: readonly { name: string; file?: string; line?: number }[]): string {
  return listed(calls.map(({ name, file, line }) => `\`${name}\`${file ? ` at ${file}:${line}` : ''}`));
}
