import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, extname, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Malformed } from '../../contract/refusal.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import { infoOfPage } from '../../contract/validate-page.ts';
import type { Build } from '../../protocol/places.ts';
import { isFile, isInside, isMarkup, realPath } from '../files/paths.ts';
import { noteRead } from '../files/reads.ts';
import { shownPath } from '../files/source-lines.ts';
import { buildPage } from './build-page.ts';
import { readEntryDocument } from './entry-document.ts';

import { Site } from './site.ts';
import { pathOf } from './site-files.ts';

/** For a page that has no definition. An index goes by its folder's name. */
export function infoOfMarkup(file: string): SimulationInfo {
  const stem = basename(file, extname(file));
  return infoOfPage({ name: (stem === 'index' && basename(dirname(file))) || stem, page: file });
}

function locate(given: string, module: string, key: string): { file: string; rest: string } {
  if (!/^[a-z][a-z\d+.-]+:/i.test(given))
    return { file: realPath(resolve(dirname(module), given)), rest: '' };
  const url = new URL(given);
  if (url.protocol !== 'file:')
    throw new Malformed(`\`${key}\` is ${given}, but it has to be on this machine's disk`);
  return { file: realPath(fileURLToPath(url)), rest: url.search + url.hash };
}

/** `module` is the page's file or its definition's. Also gives the page's address from the site's root. */
export async function openSite(
  module: string,
  page: NonNullable<SimulationInfo['page']>,
  hangMs: number,
  signal: AbortSignal,
  build?: Build,
): Promise<{ site: Site; path: string }> {
  const { file, rest } = locate(page.file, module, 'page');
  const subject = isMarkup(module) ? '' : `its \`page\` is ${shownPath(file)}, and `;
  noteRead(file);
  if (!isFile(file)) throw new Malformed(`${subject}there is no such file`);
  if (!isMarkup(file)) throw new Malformed(`${subject}that is not an HTML file`);
  const root = page.root === undefined ? undefined : locate(page.root, module, 'root').file;
  if (root !== undefined && !isInside(root, file))
    throw new Malformed(`${subject}that is not in its \`root\`, ${shownPath(root)}`);
  const files = await buildPage(realpathSync(file), root, hangMs, signal, build?.production);
  const path = files.base.slice(0, -1) + pathOf(files.folders.at(-1) as string, file);
  if (!files.read(path)) throw new Malformed(`${subject}it cannot be read, or is hidden`);
  return { site: new Site(files, readEntryDocument(readFileSync(file), path), build), path: path + rest };
}
