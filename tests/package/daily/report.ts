import { copyFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findEngine } from '../../../src/node/engines/find.ts';
import { engineOrSkip } from '../../engines/available.ts';
import { game } from '../../verifier/project.ts';

const FILES = {
  'src/my game.mjs': game("levels: ['a', '$b c'], invariants: { 'x is small': ({ x }) => x < 40 }"),
  '.gitignore': '.helio\nreport.html',
};

export function testReport(project) {
  test('the HTML report alone reproduces its failure in a fresh checkout', async (context) => {
    await engineOrSkip('chromium', context);
    const ci = project(FILES);
    await ci.commit('first');
    const flags = [
      '--checks',
      'invariants',
      '--level',
      '$b c',
      '--runs',
      '3',
      '--bail',
      '--html',
      'report.html',
    ];
    const found = JSON.parse((await ci.run('helio', 'check', 'src/my game.mjs', '--json', ...flags)).stdout);

    const home = project({});
    await home.git('clone', ci.folder, 'checkout');
    copyFileSync(ci.path('report.html'), home.path('report.html'));
    const browser = await chromium.launch({ executablePath: (await findEngine('chromium')).path });
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ offline: true, javaScriptEnabled: false });
    await page.goto(pathToFileURL(home.path('report.html')).href);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByText(/^Download /).click(),
    ]);
    await download.saveAs(home.path(`Downloads/${download.suggestedFilename()}`));

    const commands = await page.locator('.command code').allTextContents();
    expect(commands).toEqual([
      expect.stringContaining(' replay '),
      expect.stringContaining(`--seed ${found.seed} `),
    ]);
    const [{ frame, case: shrunk }] = found.faults;
    for (const command of commands) {
      const pasted = ['sh', '-c', `cd checkout && ${command} --json`];
      const { status, stdout } = await home.launch(pasted, {
        HOME: home.folder,
        npm_config_offline: 'true',
      }).done;
      expect([status, JSON.parse(stdout).faults]).toMatchObject([
        1,
        [{ invariant: 'x is small', frame, case: shrunk }],
      ]);
    }
  });
}
