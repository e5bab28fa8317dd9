import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, type BrowserContextOptions, chromium, type Page } from 'playwright-core';
import { afterAll, expect, type TestContext, test } from 'vitest';
import { findEngine } from '../../src/node/engines/find.ts';
import { renderHtml } from '../../src/node/files/html-report.ts';
import type { Failed, Report } from '../../src/verify/results/report.ts';
import { engineOrSkip } from '../engines/available.ts';
import { failure, history, report, reportFullOf } from './samples.ts';

const HOSTILE = '</script><!--<script>"\'><img src=x onerror=alert(1)>';
const folder = await mkdtemp(join(tmpdir(), 'helio-html-'));
let browser: Browser | undefined;

afterAll(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

async function launchChromium(): Promise<Browser> {
  const status = await findEngine('chromium');
  return chromium.launch({ executablePath: status.found ? status.path : undefined });
}

/** Runs `use` on the open report, which must neither complain nor ask for anything. */
async function inBrowser(
  context: TestContext,
  reports: Report[],
  use: (page: Page) => Promise<void>,
  options: BrowserContextOptions = {},
): Promise<void> {
  await engineOrSkip('chromium', context);
  browser ??= await launchChromium();
  const file = join(folder, 'report.html');
  await writeFile(file, await renderHtml(reports));
  const page = await browser.newPage({ offline: true, ...options });
  const [complaints, requests]: string[][] = [[], []];
  page.on('console', (message) => complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => requests.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await use(page);
  await page.close();
  expect(complaints).toEqual([]);
  expect([...new Set(requests)]).toEqual([pathToFileURL(file).href]);
}

const withFailure = (changes: Partial<Failed>) => [report({ checks: [failure(changes)] })];
const cells = (page: Page) => page.locator('.differences tbody tr > *').allTextContents();
const picture = (page: Page) =>
  page
    .locator('canvas')
    .first()
    .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
const DRIFT = () => history(0, 10, { shots: (frame) => [frame, frame < 2 ? frame : frame * 2] });

test('the keyboard moves the slider, and the differences follow', (context) => {
  const drift = DRIFT();
  drift.frames[3].differences.push({ path: HOSTILE, expected: HOSTILE, actual: `${HOSTILE}!` });
  const played = { level: HOSTILE, seed: 0, inputs: [{ frames: 2, input: { fire: true } }] };
  return inBrowser(context, withFailure({ history: drift, case: played }), async (page) => {
    expect(await page.textContent('.failure > header')).toContain(JSON.stringify(HOSTILE));
    expect(await cells(page)).toEqual(['shots', '2', '4']);
    const before = await picture(page);
    for (let presses = 0; presses < 10 && !(await page.locator('input:focus').count()); presses++) {
      await page.keyboard.press('Tab');
    }
    await page.keyboard.press('ArrowRight');
    expect(await cells(page)).toEqual(['shots', '3', '6', HOSTILE, HOSTILE, `${HOSTILE}!`]);
    expect(await page.textContent('.input')).toBe('{ fire: true } (held)');
    expect(await page.locator('.plot figcaption span').allTextContents()).toEqual(['3', '6']);
    expect(await page.getAttribute('.playhead', 'x1')).toBe('30%');
    expect(await picture(page)).not.toBe(before);
    await page.keyboard.press('Home');
    await page.keyboard.press('ArrowRight');
    expect(await cells(page)).toEqual([]);
    expect(await page.getAttribute('input', 'aria-valuetext')).toBe('frame 1: no field differs; saved here');
    await page.keyboard.press('Tab');
    await page.keyboard.press('Enter');
    expect(await cells(page)).toEqual(['shots', '2', '4']);
  });
});

test('a click on a plot picks a frame, and the theme button repaints it', (context) =>
  inBrowser(context, withFailure({ history: DRIFT() }), async (page) => {
    await page.click('.u-over');
    expect(await cells(page)).toEqual(['shots', '5', '10']);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const [lightPlot, lightPage] = [await picture(page), await background()];
    await page.getByRole('button', { name: 'Dark theme' }).click();
    expect(await background()).not.toBe(lightPage);
    expect(await picture(page)).not.toBe(lightPlot);
  }));

test('markup stays text everywhere, and long text fits a narrow screen', (context) =>
  inBrowser(
    context,
    [reportFullOf(HOSTILE), reportFullOf('w'.repeat(5000)), reportFullOf('\0\ud800\u202e\r')],
    async (page) => {
      expect(await page.locator('h2').first().textContent()).toBe(HOSTILE);
      expect(await page.locator('img, [onerror]').count()).toBe(0);
      expect(await page.locator('canvas').count()).toBe(3);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
    },
    { viewport: { width: 360, height: 700 }, colorScheme: 'dark' },
  ));

test('a history may be absent, empty, one frame long, without numbers or full of extreme ones', (context) => {
  const extreme = history(1, 3, {
    huge: (frame) => [-Number.MAX_VALUE, frame > 1 ? Number.MAX_VALUE : 0],
    close: (frame) => [0.3, frame > 1 ? 0.1 + 0.2 : 0.3],
    zero: (frame) => [0, frame > 2 ? 1 : -0],
    flat: () => [1, 2],
  });
  extreme.series.push({ path: 'gone', expected: [null, null, null], actual: [null, null, null] });
  const reports = [
    ...withFailure({}),
    ...withFailure({ history: { frames: [], series: [] } }),
    ...withFailure({ history: history(2, 2, { shots: () => [1, 2] }) }),
    ...withFailure({ history: { ...DRIFT(), series: [] } }),
    ...withFailure({ history: extreme }),
    ...withFailure({ frame: 0, inputFrames: 0, saveFrames: [], case: { level: 'a', seed: 0, inputs: [] } }),
  ];
  return inBrowser(context, reports, async (page) => {
    expect(await page.locator('.frame').allTextContents()).toEqual(['2', '2', '2', '2', '2', '0']);
    expect(await page.locator('.differences:visible').count()).toBe(6);
    expect(await page.locator('input:visible').count()).toBe(2);
    expect(await page.locator('canvas').count()).toBe(3);
    expect(await page.locator('.no-plot').allTextContents()).toEqual(
      [
        'did not show again',
        'did not show again',
        'stay as they are',
        'is a number',
        'did not show again',
      ].map((why) => expect.stringContaining(why)),
    );
    expect(await page.locator('.plot:has-text("zero") .actual').textContent()).toBe('-0');
  });
});

test("a history in which the failure did not show does not hide the failure's differences", (context) =>
  inBrowser(context, withFailure({ history: history(0, 9, { shots: () => [1, 1] }) }), async (page) => {
    expect(await cells(page)).toEqual(['shots', '1', '2']);
    expect(await page.locator('canvas').count()).toBe(0);
  }));

test('the findings read without scripts too', (context) =>
  inBrowser(
    context,
    withFailure({ history: DRIFT() }),
    async (page) => {
      expect(await cells(page)).toEqual(['shots', '2', '4']);
      expect(await page.locator('button:visible, input:visible').count()).toBe(0);
    },
    { javaScriptEnabled: false },
  ));

test("the page forbids everything else, carries uPlot's licence, and stays small for a long case", async () => {
  const inputs = Array.from({ length: 72_000 }, (_, n) => ({ frames: 1, input: { n } }));
  const html = await renderHtml(withFailure({ case: { level: 'a', seed: 0, inputs }, inputFrames: 72_000 }));
  expect(html).toMatch(
    /Content-Security-Policy" content="default-src &#39;none&#39;; script-src &#39;sha256-/,
  );
  expect(html).toMatch(/Copyright \(c\) \d+ Leon Sorokin\s+Permission is hereby granted/);
  expect(html.length).toBeLessThan(400_000);
});

const LONG_LINE = `x += ${'1 + '.repeat(70)}Math.random();`;

/** A divergence at frame 200, in a game with long names and a long line. */
function late(): Failed {
  const drift = history(140, 260, { shots: (frame) => [frame, frame < 200 ? frame : frame / 3] });
  for (const { differences } of drift.frames.slice(80))
    differences.push(
      ...Array.from({ length: 15 }, (_, n) => ({ path: `f${n}`, expected: '1', actual: '2' })),
    );
  const input = { player1Left: true, player1Right: false };
  const cause = {
    kind: 'ambient-random',
    confirmed: true,
    summary: 'it calls `Math.random`',
    fix: '',
  } as const;
  return failure({
    ...{ frame: 200, inputFrames: 200, history: drift, secondRun: 'driven through `loop`' },
    case: { level: 'a', seed: 0, inputs: [{ frames: 200, input }] },
    cause: { ...cause, file: 'a.ts', line: 1, excerpt: { firstLine: 1, lines: [LONG_LINE] } },
  });
}

const boxOf = async (page: Page, selector: string) => await page.locator(selector).first().boundingBox();

test('the top has a link to every fault, and the timeline and the plots have one axis', (context) => {
  const crash = failure({ check: 'repeat', verdict: 'crashed', reason: 'step threw', differences: [] });
  const reports = [report({ checks: [late(), crash] }), report({ verdict: 'match', checks: [] }), report()];
  return inBrowser(context, reports, async (page) => {
    const targets = await page
      .locator('nav li a')
      .evaluateAll((links: HTMLAnchorElement[]) =>
        links.map(({ hash }) => document.querySelector(`${hash} h3`)?.textContent),
      );
    expect(targets).toEqual([
      'restore diverged at frame 200',
      'repeat crashed at frame 2',
      'restore diverged at frame 2',
    ]);
    expect(await page.textContent('#s0-repeat .no-plot')).toContain('the game crashed');
    expect(await page.textContent('.failure > header')).not.toContain('`');

    const [mark, plot] = [await boxOf(page, '.timeline .failing'), await boxOf(page, '.u-over')];
    expect(Math.abs(mark.x + mark.width / 2 - (plot.x + plot.width / 2))).toBeLessThan(1.5);
    await page.locator('.u-over').click({ position: { x: plot.width / 4, y: 9 } });
    const playhead = await boxOf(page, '.playhead');
    expect(await page.locator('.frame').first().textContent()).toBe('170');
    expect(Math.abs(playhead.x - (plot.x + plot.width / 4))).toBeLessThan(2);
  });
});

test.for([320, 700, 1280])('at %i px nothing is clipped, and the slider stays still', (width, context) =>
  inBrowser(
    context,
    [report({ checks: [late()] })],
    async (page) => {
      const clipped = await page
        .locator('html, .source pre, .timeline li')
        .evaluateAll((all) => all.filter((one) => one.scrollWidth > one.clientWidth).length);
      expect([clipped, await page.textContent('mark')]).toEqual([0, `1${LONG_LINE}`]);
      expect((await boxOf(page, '.top p')).height).toBeLessThan(30);

      const slider = page.locator('input[type=range]');
      await slider.fill('260');
      await slider.evaluate((input) => input.scrollIntoView());
      const before = await slider.boundingBox();
      for (const frame of ['140', '200', '203', '250']) {
        await slider.evaluate((input: HTMLInputElement, value) => {
          input.value = value;
          input.dispatchEvent(new Event('input'));
        }, frame);
        expect([await page.textContent('.frame'), await slider.boundingBox()]).toEqual([frame, before]);
      }
    },
    { viewport: { width, height: 700 } },
  ),
);

test('at 320 px a range of frames stays on one line beside a long input', (context) => {
  const inputs = [{ frames: 201, input: { player1Left: true, player1Right: false, aim: 0.123456789 } }];
  return inBrowser(
    context,
    withFailure({ case: { level: 'a', seed: 0, inputs } }),
    async (page) => {
      await page.getByText('The inputs as a list').click();
      const countLines = (cell: Element) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
      };
      expect(await page.locator('th:text-is("frames 1-201")').evaluate(countLines)).toBe(1);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
    },
    { viewport: { width: 320, height: 700 } },
  );
});

test("a rule's pair of numbers is neither a state nor two runs, and unasked checks are folded away", (context) => {
  const pair = history(1, 3, { '': (frame) => [83, frame < 2 ? 83 : 82 + frame] });
  const { differences } = pair.frames[1];
  const broken = failure({
    check: 'invariants',
    verdict: 'violated',
    saveFrames: [],
    differences,
    history: pair,
  });
  const unasked = { check: 'view', verdict: 'skipped', runs: 0, reason: 'no view', unasked: true } as const;
  return inBrowser(context, [report({ checks: [broken, unasked] })], async (page) => {
    expect(await cells(page)).toEqual(['(value)', '83', '84']);
    expect(await page.textContent('.status')).toBe('violated, in 1 field');
    await page.locator('input[type=range]').fill('3');
    expect(await page.textContent('.status')).toBe('the two sides differ');
    expect(await page.locator('.checks b:visible').allTextContents()).toEqual(['invariants']);
    await page.getByText('Skipped: view').click();
    expect(await page.getByText('no view').isVisible()).toBe(true);
  });
});

/** Runs in the page. The texts whose contrast with what is behind them is below WCAG's 4.5. */
function faintTexts(): string[] {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  const luminance = (layers: string[]) => {
    for (const colour of layers) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const [r, g, b] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (byte) =>
      byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    );
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (element: Element | null): string[] =>
    element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : [];
  return [...document.querySelectorAll('main *, header *')]
    .filter((element) => element.checkVisibility() && element.textContent && element.children.length === 0)
    .filter((element) => {
      const [back, text] = [luminance(behind(element)), luminance([getComputedStyle(element).color])];
      return Math.max(back / text, text / back) < 4.5;
    })
    .map(({ outerHTML }) => outerHTML.slice(0, 80));
}

test('all text has contrast in both themes, and the chosen theme outlasts a reload', (context) =>
  inBrowser(context, [reportFullOf('text'), report({ verdict: 'match', checks: [] })], async (page) => {
    expect(await page.evaluate(faintTexts)).toEqual([]);
    await page.getByRole('button', { name: 'Dark theme' }).click();
    await page.reload();
    expect([await page.textContent('#theme'), await page.evaluate(faintTexts)]).toEqual(['Light theme', []]);
  }));
