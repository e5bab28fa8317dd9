import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { PassThrough } from 'node:stream';
import { toLine } from '../../protocol/wire.ts';
import { bundleProgram } from '../bundle/own-programs.ts';
import { type Receiver, readMessages, type Transport } from '../process/connection.ts';

const PAGE =
  '<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><body><script type="module" src="page.mjs"></script>';

/** Isolation gives the page SharedArrayBuffer, which Node and Bun have too. */
export const ISOLATED = {
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-embedder-policy': 'require-corp',
};

export interface PageServer extends Transport {
  readonly url: string;
  readonly port: number;
}

/** For a server that is its browser's proxy for every address, and stands in for one of them. */
export interface ProxiedSite {
  readonly origin: string;
  /** Answers a request that is none of the server's own. `name` is what follows the page's address, if it begins so. */
  respond(request: IncomingMessage, response: ServerResponse, name: string | undefined): void;
  /** The browser has asked for a tunnel to this host, and has been refused. */
  onTunnel(host: string): void;
}

let pageScript: Promise<string> | undefined;

/** Serves one page on the loopback interface, under a path that nobody else can guess, and talks to it. */
export async function servePage(
  bundle: string | Buffer,
  receive: Receiver,
  site?: ProxiedSite,
): Promise<PageServer> {
  pageScript ??= bundleProgram('sandbox/engines/page.entry.ts');
  const script = await pageScript;
  const base = `${site ? `${site.origin}/.helio` : ''}/${randomUUID()}/`;
  const requests = new PassThrough();
  let end: (reason: string) => void;
  const ended = new Promise<string>((resolve) => {
    end = resolve;
  });

  function respond(request: IncomingMessage, response: ServerResponse): unknown {
    const as = (type: string) =>
      response.writeHead(200, {
        ...ISOLATED,
        'cache-control': 'no-store',
        'content-type': `${type}; charset=utf-8`,
      });
    const name = request.url?.startsWith(base) ? request.url.slice(base.length) : undefined;
    switch (name) {
      case '':
        return as('text/html').end(PAGE);
      case 'page.mjs':
        return as('text/javascript').end(script);
      case 'bundle.mjs':
        return as('text/javascript').end(bundle);
      case 'requests':
        as('application/x-ndjson').flushHeaders();
        return requests
          .pipe(response)
          .on('close', () => end('lost its page, which crashed or navigated away'));
      case 'message':
        request.setEncoding('utf8').on('data', readMessages(receive));
        return request.on('end', () => as('text/plain').end());
      default:
        return site ? site.respond(request, response, name) : response.writeHead(404).end();
    }
  }

  // No idle time-out: a connection closed just as the page reuses it would lose a message, or repeat one.
  const server = createServer({ keepAliveTimeout: 0, requestTimeout: 0 }, respond).listen(0, '127.0.0.1');
  server.on('connect', ({ url = '' }, socket) => {
    site?.onTunnel(url);
    socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    url: site ? base : `http://127.0.0.1:${port}${base}`,
    port,
    send: (request) => requests.write(toLine(request)),
    ended,
    stop: async () => server.close().closeAllConnections(),
  };
}
