import { chmodSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startBrowser } from '../../src/node/engines/browsers.ts';
import { profileFolder } from '../../src/node/engines/profile-folder.ts';
import { project } from '../verifier/project.ts';

test.runIf(process.platform === 'linux')(
  "a snap's profile is in its own folder, and is removed",
  async () => {
    const { folder, path } = project({
      // As Ubuntu's /usr/bin/firefox, but it ends before its last line.
      firefox: '#!/bin/sh\necho "$@" >&2\nexit\nexec /snap/bin/firefox "$@"\n',
      other: '#!/bin/sh\n# Not /snap/bin/firefox\nexec /opt/firefox/firefox "$@"\n',
    });
    chmodSync(path('firefox'), 0o755);
    vi.stubEnv('HOME', folder);
    onTestFinished(() => void vi.unstubAllEnvs());
    const { exited } = await startBrowser({
      browser: 'firefox',
      file: path('firefox'),
      proxyPort: 1,
      env: {},
      args: [],
    });
    expect((await exited).stderr).toContain(`--profile ${path('snap/firefox/common/helio-firefox-')}`);
    expect(readdirSync(path('snap/firefox/common'))).toEqual([]);
    expect([path('other'), '/snap/bin/chromium'].map(profileFolder)).toEqual([
      tmpdir(),
      path('snap/chromium/common'),
    ]);
  },
);
