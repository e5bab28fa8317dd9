import { visible } from './text/visible.ts';

/** Only the HTML report and the terminal show these. */
const LEFT_OUT = ['history', 'screens', 'excerpt'];
/** These hold users' own data, which may have a field called `history` too. */
const USERS_DATA = ['case', 'otherWorlds', 'inputs', 'recordings', 'state'];

function stringify(value: unknown, leftOut: readonly string[]): string {
  if (Object.is(value, -0)) return '-0';
  if (typeof value !== 'object' || value === null) return JSON.stringify(value) ?? 'null';
  if (Array.isArray(value)) return `[${value.map((item) => stringify(item, leftOut)).join(',')}]`;
  const fields = Object.entries(value)
    .filter(([key, field]) => field !== undefined && !leftOut.includes(key))
    .map(
      ([key, field]) => `${JSON.stringify(key)}:${stringify(field, USERS_DATA.includes(key) ? [] : leftOut)}`,
    );
  return `{${fields.join(',')}}`;
}

/** The line that `--json` prints, with no newline. `-0` keeps its sign, and control characters are escaped. */
export const formatJson = (result: object) => visible(stringify(result, LEFT_OUT));
