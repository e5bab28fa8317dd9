import { mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { removeScratch } from '../process/clean-up.ts';
import type { Transport } from '../process/connection.ts';
import { type Command, type Supervised, startProcess } from '../process/supervisor.ts';
import { describeEngineExit, type Engine } from './engine.ts';
import { type PageServer, servePage } from './page-server.ts';
import { profileFolder } from './profile-folder.ts';

// No set of switches stops all of a browser's own traffic. So each is also given our page's server as its
// proxy, which forwards nothing; loopback addresses bypass a proxy.

export type Browser = 'chromium' | 'firefox';

function chromiumArgs(profileDir: string, proxyPort: number): string[] {
  return [
    `--user-data-dir=${profileDir}`,
    `--proxy-server=127.0.0.1:${proxyPort}`,
    '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    '--disable-quic',
    '--disable-extensions',
    '--disable-breakpad',
    '--disable-hang-monitor',
    '--disable-background-timer-throttling',
    '--disable-renderer-backgrounding',
    '--no-first-run',
    '--password-store=basic',
    '--use-mock-keychain',
    // Chromium will not start as root with its sandbox.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

function firefoxPreferences(proxyPort: number, more: object | undefined): string {
  const preferences = {
    'network.proxy.type': 1,
    'network.proxy.http': '127.0.0.1',
    'network.proxy.http_port': proxyPort,
    'network.proxy.ssl': '127.0.0.1',
    'network.proxy.ssl_port': proxyPort,
    'network.proxy.allow_bypass': false,
    'network.proxy.failover_direct': false,
    'network.dns.disabled': true,
    'network.trr.mode': 5,
    // When the machine's network changes, Firefox would cut quiet connections, and so the one for requests.
    'network.notify.changed': false,
    'network.manage-offline-status': false,
    'network.captive-portal-service.enabled': false,
    'network.connectivity-service.enabled': false,
    'app.normandy.enabled': false,
    'browser.shell.checkDefaultBrowser': false,
    'browser.startup.homepage_override.mstone': 'ignore',
    'browser.aboutwelcome.enabled': false,
    'browser.newtabpage.enabled': false,
    'datareporting.policy.dataSubmissionEnabled': false,
    'general.smoothScroll': false,
    'dom.ipc.processPrelaunch.enabled': false,
    'dom.max_script_run_time': 0,
    'dom.timeout.enable_budget_timer_throttling': false,
    ...more,
  };
  return Object.entries(preferences)
    .map(([key, value]) => `user_pref("${key}", ${JSON.stringify(value)});\n`)
    .join('');
}

/** One start of a browser. */
export interface BrowserStart extends Pick<Command, 'stdio'> {
  readonly browser: Browser;
  readonly file: string;
  readonly proxyPort: number;
  readonly env: NodeJS.ProcessEnv;
  readonly args: readonly string[];
  /** For Firefox. */
  readonly preferences?: object;
}

function browserCommand(
  { browser, file, proxyPort, env: gameEnv, args, preferences, stdio }: BrowserStart,
  scratchDir: string,
): Command {
  const env = {
    ...gameEnv,
    // A killed browser leaves its sockets and caches, so they go with the profile. The temporary folder is
    // relative because a socket's path may be only about 100 bytes long.
    TMPDIR: browser === 'chromium' && process.platform === 'linux' ? '.' : scratchDir,
    ...(process.platform === 'linux' && {
      // A visible browser still has to be let onto the display.
      XAUTHORITY: gameEnv.XAUTHORITY ?? join(homedir(), '.Xauthority'),
      HOME: scratchDir,
      XDG_CONFIG_HOME: scratchDir,
      XDG_CACHE_HOME: scratchDir,
    }),
    MOZ_CRASHREPORTER_DISABLE: '1',
  };
  const common = { file, env, cwd: scratchDir, scratchDir, ...(stdio && { stdio }) };
  if (browser === 'chromium') return { ...common, args: [...chromiumArgs(scratchDir, proxyPort), ...args] };
  writeFileSync(join(scratchDir, 'user.js'), firefoxPreferences(proxyPort, preferences));
  // On Windows the first process is only a launcher, which otherwise exits at once.
  const wait = process.platform === 'win32' ? ['--wait-for-browser'] : [];
  return { ...common, args: ['--no-remote', ...wait, '--profile', scratchDir, ...args] };
}

/** With a new, empty profile, which is removed when it ends. */
export async function startBrowser(start: BrowserStart): Promise<Supervised> {
  const scratchDir = mkdtempSync(join(profileFolder(start.file), `helio-${start.browser}-`));
  try {
    return await startProcess(browserCommand(start, scratchDir));
  } catch (error) {
    removeScratch(scratchDir);
    throw error;
  }
}

/** Starts a headless browser for this one page. Stopping it stops the page's server too. */
export async function openInBrowser(
  page: PageServer,
  start: Pick<BrowserStart, 'browser' | 'file' | 'env' | 'preferences'>,
): Promise<Transport> {
  const args = ['--headless', ...(start.browser === 'chromium' ? ['--disable-gpu'] : []), page.url];
  try {
    const { exited, stop } = await startBrowser({ ...start, proxyPort: page.port, args });
    const ended = Promise.race([exited.then(describeEngineExit), page.ended]);
    return { send: page.send, ended, stop: () => stop().then(page.stop) };
  } catch (error) {
    await page.stop();
    throw error;
  }
}

/** A headless browser with a new, empty profile. */
export function browserEngine(browser: Browser, file: string, label: string): Engine {
  return {
    name: browser,
    label,
    family: browser === 'chromium' ? 'V8' : 'SpiderMonkey',
    platform: 'browser',
    open: async (bundleFile, receive, env) =>
      openInBrowser(await servePage(readFileSync(bundleFile), receive), { browser, file, env }),
  };
}
