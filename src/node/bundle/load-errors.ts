import { stripVTControlCharacters } from 'node:util';
import type { BuildFailure } from 'esbuild';

type Advice = readonly (readonly [symptom: RegExp, advice: string])[];

const FOR_BUILDING: Advice = [
  [/Could not resolve "\./, "correct the path, or create the file if the game's build generates it"],
  [
    /Could not resolve/,
    'install or build that package, or if it is an alias, put it in the `paths` of tsconfig.json or in a Vite configuration',
  ],
  [/No loader is configured/, 'give the project a Vite configuration with a plugin for this type of file'],
  [/No matching export/, 'correct the name, or write `import type` if it is a type'],
];

const FOR_IMPORTING: Advice = [
  [/\.glob is not a function/, '`import.meta.glob` needs Vite: run `npm install --save-dev vite`'],
  [
    /\b(window|document|navigator|self|localStorage|Image|Audio\w*|HTML\w+|requestAnimationFrame) is not defined/,
    'check the page that the game is in, with `helio-verify check index.html`, or keep the rules apart from the code that needs a browser',
  ],
  [
    /is not defined/,
    "if the game's build supplies this name, put it in the `define` of a Vite configuration, or set it in the simulation's first import",
  ],
  [
    /require\(\) (cannot be used on an ESM graph|of ES Module)/,
    'import that package at the top of the simulation as well',
  ],
  [
    /Cannot find (module|package)|Directory import|Unknown file extension/,
    'install what is missing, or if the package only works in a bundler, list it in the `test.server.deps.inline` of a vitest configuration',
  ],
];

function withAdvice(problem: string, table: Advice, otherwise: string): string {
  const advice = table.find(([symptom]) => symptom.test(problem))?.[1] ?? otherwise;
  return `${problem.replace(/\.$/, '')}; ${advice}`;
}

/** The first few errors of a build, or the message of any other error, on one line. */
export function describeBuildFailure(error: unknown): string {
  const { errors, message } = (error ?? {}) as Partial<BuildFailure>;
  const lines = errors?.slice(0, 5).flatMap(({ text, location }) => {
    const isPlaced = location && location.file !== '<stdin>';
    return isPlaced ? `${location.file}${location.line ? `:${location.line}` : ''}: ${text}` : (text ?? []);
  });
  const text = lines?.length ? lines.join('; ') : (message ?? String(error));
  // Vite's tools follow a message with a drawing of the code around it.
  return stripVTControlCharacters(text)
    .replace(/^\s*(\d*\s*[│|]|[─╭╰]*╯).*$/gm, '')
    .replace(/[╭─]+/g, '')
    .replace(/\s+/g, ' ')
    .trim()
    .slice(0, 2000);
}

export function doesNotBuild(problem: string): string {
  return withAdvice(`it does not build: ${problem}`, FOR_BUILDING, 'correct that, and run it again');
}

export function importThrew(problem: string): string {
  return withAdvice(
    `importing it threw ${problem}`,
    FOR_IMPORTING,
    'correct that, or keep this code out of what the simulation imports',
  );
}

export function doesNotLoadOn(engine: string | undefined, problem: string): string {
  const missing = /Dynamic require of "(.+?)"/.exec(problem)?.[1];
  const why = missing ? `it has no module ${missing}` : problem.replace(/\.$/, '');
  return `the simulation does not load on ${engine}: ${why}; keep that out of the simulation, or leave this engine out`;
}
