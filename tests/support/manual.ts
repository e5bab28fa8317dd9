import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../verifier/project.ts';

export const PAGES = [
  'README.md',
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).flatMap((name) =>
    name.endsWith('.md') ? `docs/${name.replaceAll('\\', '/')}` : [],
  ),
];

export const read = (path) => readFileSync(join(ROOT, path), 'utf8');

/** A page's blocks of code. One whose first line is a file's name, as a comment or a diff's header, has that `name`. */
export const blocksOf = (page) =>
  Array.from(read(page).matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm), ([, language, code]) => ({
    language,
    code,
    name: /^(?:\/\/|<!--|---) (\S+\.\w+)(?: -->)?\n/.exec(code)?.[1],
  }));

/** A page's links to files of the project. */
export const linksOf = (page) =>
  Array.from(read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g), ([, file, anchor]) => ({
    target: file ? join(dirname(page), file) : page,
    anchor,
  }));

/** Applies a diff of one line. */
export function edited(text, diff) {
  const [, before, after] = /^-(?!--)(.*)\n\+(.*)/m.exec(diff);
  if (!text.includes(before)) throw new Error(`The example has no line \`${before}\`.`);
  return text.replace(before, () => after);
}

/** A page's files as it leaves them. */
export function filesOf(page) {
  const files = {};
  for (const { language, name, code } of blocksOf(page))
    if (name) files[name] = language === 'diff' ? edited(files[name], code) : code;
  return files;
}

/** The `shown` lines that `output` lacks, in their order. Spacing does not count, and `…` stands for any text. */
export function missingLines(output, shown) {
  const squeeze = (text) => text.replace(/\s+/g, ' ').trim();
  const lines = output.split('\n').map(squeeze);
  let next = 0;
  return shown.filter((line) => {
    if (['', '…'].includes(line.trim())) return false;
    const parts = squeeze(line)
      .split('…')
      .map((part) => part.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
    const at = lines.findIndex(
      (printed, index) => index >= next && new RegExp(`^${parts.join('.*')}$`).test(printed),
    );
    if (at >= 0) next = at + 1;
    return at < 0;
  });
}
