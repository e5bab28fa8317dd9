import picocolors from 'picocolors';

const { bold, cyan, dim, green, magenta, red, yellow } = picocolors.createColors(true);

/** By verdict, or by what the text is. Text is always made in colour, and loses it where it is written. */
export const paint = {
  match: green,
  diverged: red,
  violated: red,
  crashed: magenta,
  inconclusive: yellow,
  skipped: dim,
  strong: bold,
  faint: dim,
  expected: green,
  actual: red,
  link: cyan,
  warning: yellow,
};

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the colours
export const plain = (text: string) => text.replace(/\u001b\[\d+m/g, '');
