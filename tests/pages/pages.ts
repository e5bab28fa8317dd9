import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach } from 'vitest';
import { withSimulation } from '../../src/api/with-simulation.ts';
import { engineOrSkip } from '../engines/available.ts';
import { fixture, project, ROOT } from '../verifier/project.ts';

export function needChromium() {
  beforeEach(async (context) => void (await engineOrSkip('chromium', context)));
}

/** A copy of a fixture's folder, with the packages installed in it. */
export function pageProject(name) {
  const made = project();
  cpSync(fixture(`pages/${name}`), made.folder, { recursive: true });
  symlinkSync(join(ROOT, 'node_modules'), made.path('node_modules'), 'junction');
  return made;
}

export const html = (script, body = '') =>
  `<!doctype html><meta charset="utf-8"><canvas id="c" width="100" height="100"></canvas>${body}\n<script>\n${script}\n</script>`;

/** A page whose state is `window.log`. */
export const loggingPage = (script, body, files = {}) =>
  project({
    'index.html': html(`window.log = []; ${script}`, body),
    'page.mjs':
      "export default { name: 'log', page: 'index.html', observe: (window) => window.log.join(' ') };",
    ...files,
  }).path('page.mjs');

/** Calls `work` with a function that plays some spans in one tab, and gives the trace with every state kept. */
export function withPage(file, work, options = {}) {
  return withSimulation(file, options, (context) => {
    const runner = context.runners.open();
    const play = (...spans) => {
      const inputs = spans.map(([frames, input = {}]) => ({ frames, input }));
      return runner.play({
        case: { level: 'default', seed: 1, inputs },
        mode: { kind: 'straight' },
        keep: { from: 0, to: 1000 },
      });
    };
    return work(play, context);
  });
}

/** The words of a logging page's last state. */
export function logOf({ states, ending }) {
  if (ending.kind !== 'completed') throw new Error(JSON.stringify(ending));
  return states.at(-1).state.root.slice(1);
}
