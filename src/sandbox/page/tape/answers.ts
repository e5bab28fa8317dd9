import type { ServerAnswer, TapeStart } from '../../../contract/tape.ts';
import { wrapMethod } from '../../patching.ts';
import { define, type GameWindow } from '../page-window.ts';

const LONGEST_JSON = 2 ** 16;

/**
 * Numbers the requests that go to a server's program, and not to a file of the page. Only those are answered from a tape,
 * and only with JSON, so that a recording cannot put code in the place of a script.
 */
function watchServerRequests(
  window: GameWindow,
  onFetch: (request: number, isRead: boolean, fetch: () => Promise<Response>) => unknown,
  onOpen: (request: number, isRead: boolean, xhr: XMLHttpRequest) => string | undefined,
): void {
  let count = 0;
  const isRead = (method: unknown) => /^GET$/i.test(String(method));
  const isOfServer = (method: unknown, url: unknown) =>
    !isRead(method) || !/^(data|blob):|^[^?#]*\.(?!php)\w+($|[?#])/.test(String(url));
  wrapMethod(window, 'fetch', (real, _, args) => {
    const [input, init] = args as [Request, RequestInit?];
    const method = init?.method ?? input?.method ?? 'GET';
    const fetch = () => real.apply(window, args) as Promise<Response>;
    return isOfServer(method, input?.url ?? input) ? onFetch(++count, isRead(method), fetch) : fetch();
  });
  wrapMethod(window.XMLHttpRequest.prototype, 'open', (real, xhr, args) => {
    const [method, url, ...rest] = args;
    const other = isOfServer(method, url) && onOpen(++count, isRead(method), xhr as XMLHttpRequest);
    return real.apply(xhr, other ? ['GET', other, ...rest] : args);
  });
}

export function recordAnswers(window: GameWindow): Record<number, ServerAnswer> {
  const answers: Record<number, ServerAnswer> = {};
  const { text } = window.Response.prototype;
  const isJson = (type: string | null) => /\bjson\b/.test(type ?? '');
  const note = (request: number, isRead: boolean, status: number, json: string | undefined) => {
    if (status >= 200 && json !== undefined && json.length <= LONGEST_JSON)
      answers[request] = { status, json };
    else if (status >= 200 && !isRead) answers[request] = { status };
  };
  watchServerRequests(
    window,
    async (request, isRead, fetch) => {
      const response = await fetch();
      const json = isJson(response.headers.get('content-type')) ? text.call(response.clone()) : undefined;
      Promise.resolve(json).then(
        (read) => note(request, isRead, response.status, read),
        () => {},
      );
      return response;
    },
    (request, isRead, xhr) => {
      const onLoad = () => {
        const json = xhr.responseType === 'json' ? JSON.stringify(xhr.response) : xhr.response;
        const hasJson = isJson(xhr.getResponseHeader('content-type')) && typeof json === 'string';
        note(request, isRead, xhr.status, hasJson ? json : undefined);
      };
      return void xhr.addEventListener('load', onLoad, { once: true });
    },
  );
  return answers;
}

function asJson(text: string | undefined): string {
  try {
    return JSON.stringify(JSON.parse(text as string));
  } catch {
    return '';
  }
}

export function replayAnswers(window: GameWindow, { answers }: TapeStart): void {
  watchServerRequests(
    window,
    (request, _, fetch) => {
      const { status, json } = answers[request] ?? {};
      const init = { status, headers: { 'content-type': 'application/json' } } as ResponseInit;
      return status ? window.Promise.resolve(new window.Response(asJson(json) || null, init)) : fetch();
    },
    (request, _, xhr) => {
      const { status, json } = answers[request] ?? {};
      if (!status) return undefined;
      define(xhr, { status });
      return `data:application/json,${encodeURIComponent(asJson(json))}`;
    },
  );
}
