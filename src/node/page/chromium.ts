import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import mime from 'mime';
import { VIEWPORT } from '../../contract/validate-page.ts';
import type { Place } from '../../protocol/places.ts';
import { startBrowser } from '../engines/browsers.ts';
import { describeEngineExit } from '../engines/engine.ts';
import type { PageServer } from '../engines/page-server.ts';
import { CDN_HOSTS } from './cdn.ts';
import { DevTools } from './devtools.ts';
import type { Site } from './site.ts';

const UNWANTED_FEATURES = [
  ...['SpareRendererForSitePerProcess', 'Translate', 'MediaRouter', 'OptimizationHints', 'BackForwardCache'],
  // It would ask a server about each form, by way of the tab's proxy.
  'AutofillServerCommunication',
  // Each window, headless or not, would take a second to load these parts of its toolbar.
  ...[
    'WebUIOmniboxPopup',
    'WebUIOmniboxAimPopup',
    'WebUIReloadButton',
    'InitialWebUI',
    'PreloadTopChromeWebUI',
  ],
];

/** A `shown` browser is for watching a run, with the developer tools. One that is `played` draws and sounds as a player's does. */
export type BrowserUse = 'unseen' | 'shown' | 'played';

const ARGS = [
  '--remote-debugging-pipe',
  '--no-startup-window',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  `--disable-features=${UNWANTED_FEATURES.join()}`,
  '--enable-unsafe-swiftshader',
];

const CONTROLLED_ARGS = [
  '--mute-audio',
  // Without a window it would say that it has no mouse.
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
  '--deny-permission-prompts',
  '--disable-smooth-scrolling',
  '--disable-backgrounding-occluded-windows',
  '--disable-ipc-flooding-protection',
  // Pixels are worked out on the processor, and so are the same on every machine of one system.
  ...['--use-angle=swiftshader', '--disable-gpu-compositing'],
  ...['--disable-gpu-rasterization', '--disable-accelerated-2d-canvas', '--disable-lcd-text'],
  ...['--force-color-profile=srgb', '--font-render-hinting=none', '--hide-scrollbars'],
];

const ARGS_FOR: Record<BrowserUse, string[]> = {
  unseen: [...CONTROLLED_ARGS, '--headless'],
  shown: [...CONTROLLED_ARGS, '--auto-open-devtools-for-tabs'],
  played: [],
};

/** Players' settings, which would otherwise be this machine's. */
const MEDIA_FEATURES = [
  { name: 'prefers-color-scheme', value: 'light' },
  { name: 'prefers-reduced-motion', value: 'no-preference' },
];

const CDN_HEADERS = {
  'access-control-allow-origin': '*',
  'cross-origin-resource-policy': 'cross-origin',
  'cache-control': 'max-age=31536000, immutable',
};

/** A browser that is stuck on a tab is not waited for any longer. It is killed at the end. */
const CLOSE_MS = 5000;

/** With room for the toolbar, and for the developer tools beside the game. */
const WINDOWS = {
  shown: { width: VIEWPORT.width + 600, height: VIEWPORT.height + 140 },
  played: { width: VIEWPORT.width, height: VIEWPORT.height + 140 },
};

interface CallFrame {
  readonly location: {
    readonly scriptId: string;
    readonly lineNumber: number;
    readonly columnNumber: number;
  };
}

export interface Size {
  readonly width: number;
  readonly height: number;
}

/** A tab with a process, a cache and storage of its own. */
export interface ChromiumTab {
  /** Says why, if the tab goes by itself. */
  readonly ended: Promise<string>;
  /** A PNG in base64, of so much of the tab. */
  screenshot(size: Size): Promise<string>;
  /** With a listener, `debugger` statements and `pause` stop the page, and the listener gets its stack. */
  debug(onPause?: (stack: string) => void): Promise<unknown>;
  pause(): void;
  resume(): void;
  /** In the top window, also while the page is paused. */
  evaluate(expression: string): Promise<unknown>;
  close(): Promise<void>;
}

/** One browser for all the tabs of a command, since starting one takes ten times as long as opening a tab. */
export class Chromium {
  readonly stop: () => Promise<void>;
  private readonly devTools: DevTools;
  private readonly ended: Promise<string>;
  private readonly use: BrowserUse;

  private constructor(
    devTools: DevTools,
    ended: Promise<string>,
    stop: () => Promise<void>,
    use: BrowserUse,
  ) {
    this.devTools = devTools;
    this.ended = ended;
    this.stop = stop;
    this.use = use;
  }

  static async start(file: string, use: BrowserUse): Promise<Chromium> {
    // The proxy for the browser's own traffic. Each tab has another.
    const deadEnd = createServer((socket) => socket.destroy())
      .listen(0, '127.0.0.1')
      .unref();
    await once(deadEnd, 'listening');
    const { child, exited, stop } = await startBrowser({
      ...{ browser: 'chromium', file, env: process.env, proxyPort: (deadEnd.address() as AddressInfo).port },
      args: [...ARGS, ...ARGS_FOR[use]],
      stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
    });
    const ended = exited.then(describeEngineExit).finally(() => deadEnd.close());
    return new Chromium(new DevTools(child, ended), ended, stop, use);
  }

  /** Every request of the tab goes to `page`, whatever its address. A proxy cannot answer for a CDN, whose traffic is encrypted. */
  async openTab(
    page: Pick<PageServer, 'port' | 'url'>,
    locale: Place<'locale'> | undefined,
    readCdnFile: Site['readCdnFile'],
    firstScript?: string,
  ): Promise<ChromiumTab> {
    const { devTools, use } = this;
    const isShown = use !== 'unseen';
    const proxy = { proxyServer: `127.0.0.1:${page.port}`, proxyBypassList: '<-loopback>' };
    const context = await devTools.ask<object>('Target.createBrowserContext', proxy);
    const where = { ...context, url: 'about:blank', ...(isShown && { newWindow: true, ...WINDOWS[use] }) };
    const target = await devTools.ask<object>('Target.createTarget', where);
    const { sessionId } = await devTools.ask<{ sessionId: string }>('Target.attachToTarget', {
      ...target,
      flatten: true,
    });
    const ask = <Result>(method: string, params?: object) => devTools.ask<Result>(method, params, sessionId);

    const urls = new Map<string, string>();
    let onPause: ((stack: string) => void) | undefined;
    const describe = ({ location }: CallFrame) =>
      `    at ${urls.get(location.scriptId)}:${location.lineNumber + 1}:${location.columnNumber + 1}`;
    const answerForCdn = async ({ requestId, request }: { requestId: string; request: { url: string } }) => {
      const found = await readCdnFile(request.url);
      const headers = { ...CDN_HEADERS, 'content-type': `${mime.getType(found?.file ?? '')}; charset=utf-8` };
      await ask('Fetch.fulfillRequest', {
        ...{ requestId, responseCode: found ? 200 : 404, body: found?.bytes.toString('base64') },
        responseHeaders: Object.entries(headers).map(([name, value]) => ({ name, value })),
      });
    };
    const resize = (size: Size) =>
      isShown || ask('Emulation.setDeviceMetricsOverride', { ...size, deviceScaleFactor: 1, mobile: false });
    const crashed = new Promise<string>((resolve) =>
      devTools.listen(sessionId, (method, params) => {
        const { scriptId, url, callFrames } = params as {
          scriptId: string;
          url: string;
          callFrames: CallFrame[];
        };
        if (method === 'Debugger.scriptParsed') urls.set(scriptId, url);
        else if (method === 'Debugger.paused') onPause?.(callFrames.map(describe).join('\n'));
        else if (method === 'Fetch.requestPaused') answerForCdn(params as never).catch(() => {});
        else if (method === 'Inspector.targetCrashed')
          resolve('lost its tab, which crashed or ran out of memory');
        else if (method === 'Inspector.detached') resolve('lost its tab, which was closed');
      }),
    );

    const { language, timeZone } = locale ?? {};
    await Promise.all([
      resize(VIEWPORT),
      ask('Emulation.setEmulatedMedia', { features: MEDIA_FEATURES }),
      ask('Fetch.enable', { patterns: CDN_HOSTS.map((host) => ({ urlPattern: `*://${host}/*` })) }),
      ask('Emulation.setFocusEmulationEnabled', { enabled: use !== 'played' }),
      firstScript && ask('Page.enable'),
      firstScript && ask('Page.addScriptToEvaluateOnNewDocument', { source: firstScript }),
      timeZone && ask('Emulation.setTimezoneOverride', { timezoneId: timeZone }),
      language && ask('Emulation.setLocaleOverride', { locale: language }),
      language && ask('Emulation.setUserAgentOverride', { userAgent: '', acceptLanguage: language }),
    ]);
    await ask('Page.navigate', { url: page.url });
    return {
      ended: Promise.race([crashed, this.ended]),
      async screenshot(size) {
        await resize(size);
        return (await ask<{ data: string }>('Page.captureScreenshot', { optimizeForSpeed: true })).data;
      },
      debug(listener) {
        onPause = listener;
        urls.clear();
        return ask(listener ? 'Debugger.enable' : 'Debugger.disable');
      },
      pause: () => void ask('Debugger.pause').catch(() => {}),
      resume: () => void ask('Debugger.resume').catch(() => {}),
      evaluate: async (expression) =>
        (await ask<{ result: { value: unknown } }>('Runtime.evaluate', { expression, returnByValue: true }))
          .result.value,
      async close() {
        devTools.listen(sessionId);
        const disposed = devTools.ask('Target.disposeBrowserContext', context).catch(() => {});
        await Promise.race([disposed, delay(CLOSE_MS, undefined, { ref: false })]);
      },
    };
  }
}
