import { PLUGIN_IMPORT } from '../node/bundle/vite/own-config.ts';
import { listEngines } from '../node/engines/find.ts';
import { RUN_TESTS } from '../node/files/init/test-files.ts';
import { init } from '../node/files/init.ts';
import { shownPath } from '../node/files/source-lines.ts';
import { formatJson } from '../report/json.ts';
import { alignColumns } from '../report/terminal/columns.ts';
import { quotePath } from '../report/text/shell.ts';
import { visible } from '../report/text/visible.ts';
import { print } from './output.ts';

export async function enginesCommand({ json }: { json?: boolean }): Promise<void> {
  const engines = (await listEngines()).map((status) => {
    if (!status.found) return status;
    const { engine, ...rest } = status;
    return { ...rest, label: engine.label, family: engine.family };
  });
  const rows = engines.map((engine) =>
    engine.found
      ? [`✓ ${engine.name}`, `${engine.label}, ${engine.family}${engine.path ? `, at ${engine.path}` : ''}`]
      : [`- ${engine.name}`, `not found: ${engine.howToGet}`],
  );
  print(
    json ? formatJson({ format: 1, engines }) : alignColumns(rows.map((row) => row.map(visible))).join('\n'),
  );
}

export async function initCommand(folder = '.'): Promise<void> {
  const { written, kept, games, survey } = await init(folder);
  for (const file of written) print(`wrote ${visible(file)}`);
  for (const file of kept) print(`kept ${visible(file)}, which was there already`);
  if (survey.runner === 'vitest' && survey.plugin.status === 'missing') {
    print(
      `\nSo that watch mode, --changed and --coverage see the game, add to ${visible(shownPath(survey.plugin.config))}:`,
    );
    print(`  ${PLUGIN_IMPORT}\n  plugins: [helioVerify()]`);
  }
  const commands = games.map((game) => `npx helio-verify check ${quotePath(game)}`);
  print('');
  if (survey.page) print(`This project has a page, which needs no other file: ${commands[0]}`);
  print(`Next: ${commands.at(-1)}, or ${RUN_TESTS[survey.runner]}`);
}
