import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { beforeAll, expect, onTestFinished, vi } from 'vitest';

const GIT = ['-c', 'user.name=test', '-c', 'user.email=test@example.invalid', '-c', 'commit.gpgsign=false'];

/** Starts a program with none of the settings of the npm or the vitest around this test. */
function start(node, cwd, [command, ...args], extra = {}) {
  const inherited = Object.entries(process.env).filter(
    ([name]) =>
      !/^(npm_(package|lifecycle|config_local_prefix)|VITEST|FORCE_COLOR|GITHUB_ACTIONS)/.test(name),
  );
  const PATH = [dirname(node), process.env.PATH].join(delimiter);
  const env = { ...Object.fromEntries(inherited), NO_COLOR: '1', PATH, ...extra };
  const child = spawn(command, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'] });
  const printed = { stdout: '', stderr: '', all: '' };
  for (const name of ['stdout', 'stderr']) {
    child[name].setEncoding('utf8').on('data', (text) => {
      printed[name] += text;
      printed.all += text;
    });
  }
  let seen = 0;
  return {
    child,
    done: once(child, 'close').then(([status]) => ({ status, ...printed })),
    /** Waits for this among what has been printed since the last wait, and gives all up to it. */
    async until(pattern) {
      await vi.waitFor(() => expect(printed.all.slice(seen)).toMatch(pattern), { timeout: 90_000 });
      const { index, 0: found } = pattern.exec(printed.all.slice(seen));
      const from = seen;
      seen += index + found.length;
      return printed.all.slice(from, seen);
    },
  };
}

/** Installs the packages once. Gives a function that makes a project in which they are found. */
export async function install(root, packages, node = process.execPath) {
  mkdirSync(root);
  writeFileSync(join(root, 'package.json'), '{}');
  const npm = ['npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...packages];
  expect(await start(node, root, npm).done).toMatchObject({ status: 0 });
  const cli = join(root, 'node_modules/helio-verify/dist/cli/main.js');
  const programs = {
    helio: [node, cli],
    // Through one pipe, since two would not keep its failures and its summary in order.
    vitest: ['sh', '-c', 'exec "$@" 2>&1', 'sh', node, join(root, 'node_modules/vitest/vitest.mjs')],
    git: ['git', ...GIT],
  };

  return (files) => {
    const folder = mkdtempSync(join(root, 'project-'));
    const path = (name) => join(folder, name);
    const write = (name, text) => {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text);
    };
    const read = (name) => readFileSync(path(name), 'utf8');
    for (const [name, text] of Object.entries({ 'package.json': '{ "type": "module" }', ...files }))
      write(name, text);
    const launch = ([name, ...args], env) => {
      const started = start(node, folder, [...(programs[name] ?? [name]), ...args], env);
      onTestFinished(() => {
        started.child.kill();
        return started.done;
      });
      return started;
    };
    const run = (...command) => launch(command).done;
    const git = async (...args) => {
      const result = await run('git', ...args);
      expect(result).toMatchObject({ status: 0 });
      return result.stdout.trim();
    };
    return {
      ...{ folder, cli, path, write, read, launch, run, git },
      edit(name, from, to) {
        expect(read(name)).toContain(from);
        write(name, read(name).replace(from, to));
      },
      async commit(message) {
        for (const args of [['init'], ['add', '.'], ['commit', '-m', message]]) await git(...args);
        return git('rev-parse', 'HEAD');
      },
    };
  };
}

/** The same for all the tests of a suite. `packages` is called when the suite starts. */
export function installOnce(root, packages, node) {
  const installed = {};
  beforeAll(async () => {
    installed.project = await install(root, packages(), node);
  }, 300_000);
  return (files) => installed.project(files);
}
