/** What is needed of `process`. */
interface TestProcess {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly platform: string;
  readonly execArgv: readonly string[];
  cwd(): string;
}

/** For a POSIX shell, or on Windows for PowerShell. */
function quote(word: string, platform: string): string {
  if (/^[\w./=-]+$/.test(word)) return word;
  return `'${word.replaceAll("'", platform === 'win32' ? "''" : "'\\''")}'`;
}

/** From the working directory if the file is under it, with forward slashes. */
function shortPath(file: string, folder: string): string {
  const path = file.startsWith('file:')
    ? decodeURIComponent(new URL(file).pathname).replace(/^\/(?=[a-z]:)/i, '')
    : file.replaceAll('\\', '/');
  const prefix = `${folder.replaceAll('\\', '/')}/`;
  return path.startsWith(prefix) ? path.slice(prefix.length) : path;
}

/** Node's options that load the test's language, such as `--import tsx`. */
function loaderOptions(execArgv: readonly string[]): string[] {
  const takesValue = (option = '') => /^(-r|--(import|require|loader|experimental-loader))$/.test(option);
  return execArgv.filter(
    (option, at) =>
      takesValue(option.split('=')[0]) ||
      takesValue(execArgv[at - 1]) ||
      /^--experimental-\w+-types$/.test(option),
  );
}

/** The command with which the running test runner runs the tests that match `pattern` again. */
export function runnerCommand(process: TestProcess, file: string, pattern: string): string {
  const path = shortPath(file, process.cwd());
  const words = process.env.VITEST
    ? ['npx', 'vitest', 'run', path, '-t', pattern]
    : process.env.JEST_WORKER_ID
      ? ['npx', 'jest', '--runTestsByPath', path, '-t', pattern]
      : ['node', ...loaderOptions(process.execArgv), '--test', '--test-name-pattern', pattern, path];
  return words.map((word) => quote(word, process.platform)).join(' ');
}
