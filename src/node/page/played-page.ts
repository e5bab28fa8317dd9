import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import mime from 'mime';
import { RECORDER_GLOBAL } from '../../contract/tape.ts';
import { bundleProgram } from '../bundle/own-programs.ts';
import { Chromium } from './chromium.ts';
import { ORIGINS, type Site } from './site.ts';

/** A window that is closed takes with it what was played since it was last asked. */
const ASK_EVERY_MS = 200;

/** The recorder's last two tasks are still open. */
const OPEN_TASKS = 2;

/** A recording's file, as JSON data. */
export interface PlayedDocument {
  readonly tape: { readonly random: number };
  readonly tasks: readonly unknown[];
  readonly cutOff?: true;
}

function respond(site: Site, { url = '', method }: IncomingMessage, response: ServerResponse): void {
  const isOwn = method === 'GET' && url.startsWith(`${ORIGINS.plain}/`);
  const found = isOwn ? site.files.read(new URL(url).pathname) : undefined;
  if (!found) return void response.writeHead(404).end();
  const type = /\.[cm]?[jt]sx?$/.test(found.file) ? 'text/javascript' : (mime.getType(found.file) ?? '');
  const charset = site.charsetOf(new URL(url).pathname, found, type);
  response
    .writeHead(200, { 'content-type': charset ? `${type}; charset=${charset}` : type })
    .end(found.bytes);
}

/** Lets a person play a page in a window, with the recorder before its scripts. Gives a recording for each document that it loads. */
export async function* letPersonPlay(
  browser: string,
  { site, path }: { site: Site; path: string },
  signal: AbortSignal,
): AsyncGenerator<PlayedDocument> {
  const recorder = await bundleProgram('recorder.ts', { format: 'iife' });
  const server = createServer((request, response) => respond(site, request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const chromium = await Chromium.start(browser, 'played');
  let played: PlayedDocument | undefined;
  try {
    const page = { port: (server.address() as AddressInfo).port, url: ORIGINS.plain + path };
    const tab = await chromium.openTab(
      page,
      undefined,
      site.readCdnFile,
      `if (window === top) {${recorder}}`,
    );
    const closed = tab.ended.then(() => 'closed' as const);
    for (let isLast = false; !isLast; ) {
      isLast = signal.aborted;
      const ended = played?.tasks.slice(0, played.cutOff ? undefined : -OPEN_TASKS) ?? [];
      const asked = tab
        .evaluate(`window.${RECORDER_GLOBAL}?.text({}, ${ended.length})`)
        .catch(() => undefined);
      const text = await Promise.race([
        asked,
        closed,
        ...(isLast ? [delay(2000, undefined, { ref: false })] : []),
      ]);
      if (text === 'closed') break;
      const latest: PlayedDocument | undefined = typeof text === 'string' ? JSON.parse(text) : undefined;
      if (latest && played && latest.tape.random !== played.tape.random) {
        yield played;
        played = undefined;
      } else if (latest) played = { ...latest, tasks: ended.concat(latest.tasks) };
      await delay(ASK_EVERY_MS, undefined, { signal }).catch(() => {});
    }
  } finally {
    await chromium.stop();
    server.close().closeAllConnections();
  }
  if (played) yield played;
}
