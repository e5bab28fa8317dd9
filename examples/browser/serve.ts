import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { whyRefused } from './check-score.ts';

const LARGEST_UPLOAD_BYTES = 20_000_000;

const ownFile = (name: string) => fileURLToPath(new URL(name, import.meta.url));

async function judge(request: IncomingMessage, claimed: number): Promise<[status: number, answer: string]> {
  if (!(Number(request.headers['content-length']) <= LARGEST_UPLOAD_BYTES))
    return [413, 'Refused: it is too long.'];
  const why = await whyRefused(claimed, await buffer(request));
  return why ? [422, `Refused: ${why}.`] : [200, `Accepted: ${claimed} points.`];
}

async function answer(request: IncomingMessage): Promise<[status: number, type: string, body: string]> {
  const { pathname, searchParams } = new URL(request.url ?? '', 'http://127.0.0.1');
  if (request.method === 'POST' && pathname === '/scores') {
    const [status, text] = await judge(request, Number(searchParams.get('claimed')));
    return [status, 'application/json', JSON.stringify(text)];
  }
  if (pathname === '/') return [200, 'text/html', await readFile(ownFile('index.html'), 'utf8')];
  if (pathname !== '/main.js') return [404, 'text/plain', ''];
  // The bundle is made again whenever the page is loaded.
  const { outputFiles } = await build({
    entryPoints: [ownFile('main.ts')],
    bundle: true,
    format: 'esm',
    sourcemap: 'inline',
    write: false,
  });
  return [200, 'text/javascript', outputFiles[0]?.text ?? ''];
}

const server = createServer(async (request, response) => {
  const [status, type, body] = await answer(request).catch(
    (error) => [500, 'text/plain', String(error)] as const,
  );
  response.writeHead(status, { 'content-type': type }).end(body);
}).listen(Number(process.env.PORT ?? 8000), '127.0.0.1');
await once(server, 'listening');
console.log(
  `Glimmer Isle is at http://127.0.0.1:${(server.address() as AddressInfo).port}/ (Ctrl-C stops it)`,
);
