import { copyFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { transformSync, types } from '@babel/core';
import { programVisitor } from 'istanbul-lib-instrument';

/** Istanbul's counter of a statement, a function or a branch. */
const COUNTER = /cov_\w+\(\)\.([sfb])\[(\d+)\](?:\[\d+\])?\+\+/g;

function addCounters(file: string) {
  const istanbul = programVisitor(types, file);
  let statementMap: object;
  function exit(program) {
    statementMap = istanbul.exit(program).fileCoverage.statementMap;
    // Istanbul's store of the counts and its first call, which would slow the start of thousands of processes.
    program.node.body.splice(0, 2);
  }
  const { code } = transformSync(readFileSync(file, 'utf8'), {
    configFile: false,
    // Babel would otherwise drop the parentheses of `(count as number)++`.
    parserOpts: { plugins: ['typescript'], createParenthesizedExpressions: true },
    plugins: [{ visitor: { Program: { enter: istanbul.enter, exit } } }],
  });
  return { code, statementMap };
}

/** Istanbul finds the statements. Their counters become ours, numbered from `first`, and the others go. */
function instrumentFile(file: string, hitsModule: string, first: number) {
  const { code, statementMap } = addCounters(file);
  const head = `import { hits as $hits } from '${relative(dirname(file), hitsModule)}';
const { seen: $seen, hit: $hit } = $hits;`;
  const body = code.replace(COUNTER, (_, kind, index) => {
    const statement = first + Number(index);
    return kind === 's' ? `$seen[${statement}] || $hit(${statement})` : '0';
  });
  writeFileSync(file, `${head}\n${body}`);
  return statementMap;
}

/**
 * Rewrites these folders of a copy of the repository, so that whatever is built, bundled or imported from them notes
 * what runs. Gives a function that reads that, as istanbul's data for every file, with paths as in `checkout`.
 */
export function instrument(copy: string, folders: readonly string[], checkout: string) {
  const [hitsModule, hitsFile, wire] = ['src/hits.ts', 'hits', 'src/protocol/wire.ts'].map((path) =>
    join(copy, path),
  );
  let statements = 0;
  const files = folders
    .flatMap((folder) =>
      readdirSync(join(copy, folder), { recursive: true }).map((name) => join(folder, name)),
    )
    .filter((name) => /(?<!\.test)\.ts$/.test(name))
    .map((name) => {
      const first = statements;
      const statementMap = instrumentFile(join(copy, name), hitsModule, first);
      statements += Object.keys(statementMap).length;
      return { path: join(checkout, name), first, statementMap };
    });

  writeFileSync(hitsFile, new Uint8Array(statements));
  const opening = `export const hits = openHits(${JSON.stringify(hitsFile)}, ${statements});`;
  writeFileSync(hitsModule, readFileSync(join(import.meta.dirname, 'hits.ts'), 'utf8') + opening);
  renameSync(wire, join(dirname(wire), 'plain-wire.ts'));
  copyFileSync(join(import.meta.dirname, 'wire.ts'), wire);

  return () => {
    const seen = readFileSync(hitsFile);
    return files.map(({ path, first, statementMap }) => {
      const s = Object.fromEntries(Object.keys(statementMap).map((id) => [id, seen[first + Number(id)]]));
      return { path, statementMap, s, fnMap: {}, f: {}, branchMap: {}, b: {} };
    });
  };
}
