import { type Markup, markup } from '../text/markup.ts';
import { cut, SENTENCE_LIMIT } from '../text/visible.ts';

/** The HTML report has more room for a path or a value than a terminal has. */
export const VALUE_LIMIT = 300;

/** A sentence, with text in backticks shown as code. */
export function prose(sentence: string): Markup {
  const parts = cut(sentence, SENTENCE_LIMIT).split(/`([^`]+)`/);
  return markup`${parts.map((part, index) => (index % 2 ? markup`<code>${part}</code>` : part))}`;
}
