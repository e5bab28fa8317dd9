import { text } from 'node:stream/consumers';
import { type Message, noAnswerIn, type Request } from '../../protocol/messages.ts';
import type { Place } from '../../protocol/places.ts';
import { bundleProgram } from '../bundle/own-programs.ts';
import { openInBrowser } from '../engines/browsers.ts';
import { type PageServer, servePage } from '../engines/page-server.ts';
import type { Receiver, Transport } from '../process/connection.ts';
import type { Chromium, ChromiumTab } from './chromium.ts';
import { ORIGINS, type Serving, type Site } from './site.ts';

/** A load takes longer than a hook of a module does. */
const LEAST_HANG_MS = 2000;

const FIREFOX_PREFERENCES = {
  'network.proxy.allow_hijacking_localhost': true,
  'network.proxy.testing_localhost_is_secure_when_hijacked': true,
  'media.peerconnection.enabled': false,
  'media.volume_scale': '0.0',
  'webgl.force-enabled': true,
  'layout.css.prefers-color-scheme.content-override': 1,
  'ui.prefersReducedMotion': 0,
  'ui.primaryPointerCapabilities': 6,
  'ui.allPointerCapabilities': 6,
  'dom.w3c_touch_events.enabled': 1,
};

let program: Promise<string> | undefined;

/** `screenshot` is for a browser that can take one, and whose tab has its proxy to itself. */
async function serveTab(
  site: Site,
  serving: Serving,
  receive: Receiver,
  screenshot?: ChromiumTab['screenshot'],
): Promise<PageServer> {
  program ??= bundleProgram('sandbox/page/tab.entry.ts', { legalComments: 'inline' });
  const listsRefusals = screenshot !== undefined;
  const page = await servePage(await program, receive, {
    origin: ORIGINS[serving],
    onTunnel: (host) => listsRefusals && site.noteRefused(host.replace(/:443$/, '')),
    async respond(request, response, name) {
      try {
        if (name === 'warning') site.warn(await text(request));
        if (name === undefined) site.respond(request, response, serving, listsRefusals);
        else response.end(name === 'screen' ? await screenshot?.(JSON.parse(await text(request))) : '');
      } catch (error) {
        if (name === undefined) site.warn((error as Error).message);
        response.writeHead(500).end((error as Error).message);
      }
    },
  });
  return {
    ...page,
    send(request) {
      // A heartbeat from the tab takes milliseconds, so it sends none to say that it has begun.
      receive({ type: 'heartbeat', position: { hook: 'create', frame: 0, script: 0 } });
      page.send(request);
    },
  };
}

/** The time after which a request has asked to be given up, if it has. */
function hangMsOf(request: Request): number | undefined {
  const hangMs = request.type === 'play' ? request.packed.scripts[0]?.hangMs : undefined;
  return hangMs && Math.max(hangMs, LEAST_HANG_MS);
}

export interface TabSettings {
  readonly serving: Serving;
  readonly locale: Place<'locale'> | undefined;
  /** For a tab that a person watches. */
  readonly onPause?: (() => void) | undefined;
  readonly onClose?: (() => void) | undefined;
}

export async function openChromiumTab(
  chromium: Chromium,
  site: Site,
  settings: TabSettings,
  receive: Receiver,
): Promise<Transport> {
  let tab: ChromiumTab;
  let watchdog: NodeJS.Timeout | undefined;
  const watched: Receiver = (message) => {
    if (message.type === 'heartbeat') watchdog?.refresh();
    else if (watchdog) {
      clearTimeout(watchdog);
      watchdog = undefined;
      tab.debug().catch(() => {});
    }
    receive(message);
  };
  const page = await serveTab(site, settings.serving, watched, (size) => tab.screenshot(size));
  try {
    tab = await chromium.openTab(page, settings.locale, site.readCdnFile);
    if (settings.onPause) await tab.debug(settings.onPause);
  } catch (error) {
    await page.stop();
    throw error;
  }
  const ended = Promise.race([tab.ended, page.ended]);
  void ended.then(settings.onClose);
  return {
    // The debugger slows every load, and cannot be turned on in a tab that has hung. So it is on only when a hang is expected.
    async send(request) {
      const hangMs = hangMsOf(request as Request);
      if (hangMs) {
        let isDue = false;
        const onPause = async (stack: string) => {
          if (!isDue) return tab.resume();
          // A paused page can send nothing, so it is asked for the code that ran in the frame that hangs.
          const last = await tab.evaluate('helioLastHeartbeat()').catch(() => undefined);
          if (last) receive(last as Message);
          receive({ type: 'hung', text: noAnswerIn(hangMs), stack });
        };
        await tab.debug(onPause).catch(() => {});
        watchdog = setTimeout(() => {
          isDue = true;
          tab.pause();
        }, hangMs);
      }
      page.send(request);
    },
    ended,
    async stop() {
      clearTimeout(watchdog);
      await tab.close();
      await page.stop();
    },
  };
}

export async function openFirefoxTab(
  file: string,
  site: Site,
  serving: Serving,
  receive: Receiver,
): Promise<Transport> {
  const page = await serveTab(site, serving, receive);
  return openInBrowser(page, {
    browser: 'firefox',
    file,
    env: process.env,
    preferences: FIREFOX_PREFERENCES,
  });
}
