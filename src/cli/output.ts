import { plain } from '../report/terminal/palette.ts';

export function terminalOptions(): { color: boolean } {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (NO_COLOR) return { color: false };
  return {
    color: FORCE_COLOR
      ? !['0', 'false'].includes(FORCE_COLOR)
      : process.stdout.isTTY === true && TERM !== 'dumb',
  };
}

export function print(text: string): void {
  process.stdout.write(`${terminalOptions().color ? text : plain(text)}\n`);
}
