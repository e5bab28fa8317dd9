/** Keeps a build from releasing anything. Plugins copy assets once the bundle is written, and they also zip and upload it then. */

import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { Socket } from 'node:net';
import workerThreads from 'node:worker_threads';

type Handler = (this: unknown, ...args: unknown[]) => unknown;
type Hook = Handler | { handler: Handler; sequential?: boolean };

interface Plugin {
  readonly name: string;
  writeBundle?: Hook;
  closeBundle?: Hook | undefined;
}

const STARTS_PROGRAM = 'it may not start a program';
const OF_VITE = /^(vite|builtin):/;

const handlerOf = (hook: Hook) => (typeof hook === 'function' ? hook : hook.handler);
const listPlugins = (plugins: unknown) => [plugins].flat(Infinity).filter(Boolean) as Plugin[];

/** The names of the plugins whose `closeBundle` copies files, by its text or their name. Ask before Vite has wrapped their hooks. */
export function findCopiers(plugins: unknown): string[] {
  return listPlugins(plugins).flatMap(({ name, closeBundle }) =>
    closeBundle && /copy|\bcp(Sync)?\b/i.test(`${name} ${handlerOf(closeBundle)}`) ? name : [],
  );
}

export class ReleaseSteps {
  /** Why each step did not run to its end, for when the page lacks a file. */
  readonly skipped = new Set<string>();
  private readonly sockets = new Set<Socket>();
  private isWritten = false;

  /** Call it before the configuration is imported, which may keep these functions. */
  constructor() {
    const program = childProcess.ChildProcess.prototype;
    this.refuseOnceWritten(program, 'spawn', STARTS_PROGRAM);
    for (const name of ['spawnSync', 'execSync', 'execFileSync'])
      this.refuseOnceWritten(childProcess, name, STARTS_PROGRAM);
    this.refuseOnceWritten(workerThreads, 'Worker', 'it may not start a thread');
    this.refuseOnceWritten(process, 'exit', 'it called process.exit');
    Socket.prototype.connect = new Proxy(Socket.prototype.connect, {
      apply: (connect, socket: Socket, args) => {
        if (this.isWritten) throw new Error('it may not use the network');
        this.sockets.add(socket);
        return Reflect.apply(connect, socket, args);
      },
    });
    syncBuiltinESMExports();
  }

  private refuseOnceWritten(holder: object, key: string, why: string): void {
    const unlessWritten = <Result>(call: () => Result) => {
      if (this.isWritten) throw new Error(why);
      return call();
    };
    const guarded = new Proxy(Reflect.get(holder, key), {
      apply: (...call) => unlessWritten(() => Reflect.apply(...call)),
      construct: (...call) => unlessWritten(() => Reflect.construct(...call)),
    });
    Reflect.set(holder, key, guarded);
  }

  /** A hook that fails has only left its own work undone, as the page is built already. */
  private async runConfined(label: string, hook: () => unknown): Promise<void> {
    this.isWritten = true;
    for (const socket of this.sockets) socket.destroy();
    await new Promise((resolve, reject) => {
      process.removeAllListeners('uncaughtException').on('uncaughtException', reject);
      Promise.resolve().then(hook).then(resolve, reject);
    }).catch((error) => this.skipped.add(`${label} stopped: ${error?.message ?? error}`));
  }

  private confine(label: string, hook: Hook): Hook {
    const run = (call: () => unknown) => this.runConfined(label, call);
    return {
      ...(typeof hook === 'object' && hook),
      sequential: true,
      handler(...args) {
        return run(() => handlerOf(hook).apply(this, args));
      },
    };
  }

  /** Lets `writeBundle` only write files. So may `closeBundle` of the plugins that are named, and the others lose theirs. */
  disarm(plugins: unknown, copiers: readonly string[] = []): void {
    for (const plugin of listPlugins(plugins)) {
      const { name, closeBundle, writeBundle } = plugin;
      const [writing, closing] = [`\`writeBundle\` of ${name}`, `\`closeBundle\` of ${name}`];
      if (writeBundle) plugin.writeBundle = this.confine(writing, writeBundle);
      if (!closeBundle) continue;
      plugin.closeBundle = copiers.includes(name) ? this.confine(closing, closeBundle) : undefined;
      if (!plugin.closeBundle && !OF_VITE.test(name)) this.skipped.add(`${closing} is not run`);
    }
  }
}
