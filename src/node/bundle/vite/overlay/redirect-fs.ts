/** Makes `node:fs` write into an overlay, and read what it has written there. */

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { noteRead } from '../../../files/reads.ts';
import { type Overlay, statsOf } from './overlay.ts';

/** Gives other arguments for the real function, or the result in its place. */
type Route = (path: string, rest: unknown[]) => unknown[] | { result: unknown };

const { O_WRONLY, O_RDWR, O_CREAT, O_TRUNC } = fs.constants;
const READS = 'access exists lstat opendir readFile readlink stat';
const WRITES = 'appendFile chmod chown lchmod lchown lutimes mkdtemp truncate utimes writeFile';

let isDirect = false;

/** Does synchronous work on the disk as it really is. */
export function directly<Result>(work: () => Result): Result {
  const before = isDirect;
  isDirect = true;
  try {
    return work();
  } finally {
    isDirect = before;
  }
}

const isPath = (value: unknown) =>
  typeof value === 'string' || value instanceof URL || value instanceof Uint8Array;
const toPath = (value: unknown) =>
  resolve(value instanceof URL ? fileURLToPath(value) : Buffer.from(value as string).toString());

function opensToWrite(flags: unknown): boolean {
  if (typeof flags === 'number') return (flags & (O_WRONLY | O_RDWR | O_CREAT | O_TRUNC)) !== 0;
  return typeof flags === 'string' && /[wa+]/.test(flags);
}

const list = (folder: string, options?: object) =>
  fs.readdirSync(folder, options as never) as (string | fs.Dirent)[];
const nameOf = (entry: string | fs.Dirent) => String(entry instanceof fs.Dirent ? entry.name : entry);

function routesInto(overlay: Overlay): Record<string, Route> {
  const isThere = (path: string) => statsOf(overlay.forReading(path)) !== undefined;
  const isInBoth = (path: string) =>
    overlay.forReading(path) !== overlay.stored(path) && statsOf(overlay.stored(path));
  const onDisk = (path: string, options?: object) =>
    (isInBoth(path) ? list(path, options) : []).filter(
      (entry) => !overlay.isRemoved(join(path, nameOf(entry))),
    );
  const read: Route = (path, rest) => [overlay.forReading(path), ...rest];
  const write: Route = (path, rest) => [overlay.forWriting(path), ...rest];
  const copy: Route = (path, [to, ...rest]) => {
    noteRead(path);
    return [
      isInBoth(path) ? overlay.whole(path) : overlay.forReading(path),
      overlay.forWriting(toPath(to)),
      ...rest,
    ];
  };
  const remove: Route = (path, rest) => {
    const stored = overlay.forWriting(path);
    const isFull = statsOf(stored)?.isDirectory() && onDisk(path).length > 0;
    // The real function refuses this, as it would any folder that is not empty.
    if (isFull && !(rest[0] as fs.RmOptions | undefined)?.recursive) return [overlay.folder, ...rest];
    overlay.remove(path);
    return stored === overlay.stored(path) ? [stored, ...rest] : { result: undefined };
  };
  return {
    ...Object.fromEntries(READS.split(' ').map((name) => [name, read])),
    ...Object.fromEntries(WRITES.split(' ').map((name) => [name, write])),
    ...{ cp: copy, copyFile: copy, rm: remove, rmdir: remove, unlink: remove, mkdir: write },
    open: (path, rest) => (opensToWrite(rest[0]) ? write : read)(path, rest),
    // A second name for a file of the disk would let that be changed.
    link: (path, [to]) => ({
      result: fs.copyFileSync(overlay.forReading(path), overlay.forWriting(toPath(to))),
    }),
    rename(path, [to, ...rest]) {
      const moved = [overlay.whole(path), overlay.whole(toPath(to)), ...rest];
      overlay.remove(path);
      return moved;
    },
    realpath: (path, rest) =>
      overlay.forReading(path) !== path && isThere(path) ? { result: path } : read(path, rest),
    readdir(path, rest) {
      if (!isInBoth(path)) return read(path, rest);
      const options = (typeof rest[0] === 'function' ? {} : rest[0]) as object;
      const kept = onDisk(path, options);
      const names = new Set(kept.map(nameOf));
      const added = list(overlay.stored(path), options).filter((entry) => !names.has(nameOf(entry)));
      return { result: [...kept, ...added].sort((a, b) => (nameOf(a) < nameOf(b) ? -1 : 1)) };
    },
  };
}

type Form = 'sync' | 'callback' | 'promise';

function reroute(
  holder: object | undefined,
  key: string,
  form: Form,
  route: (args: unknown[]) => ReturnType<Route>,
) {
  const real = holder && Reflect.get(holder, key);
  if (!real) return;
  const apply = (_: unknown, self: unknown, args: unknown[]) => {
    if (isDirect || !isPath(args[0])) return real.apply(self, args);
    const routed = directly(() => route(args));
    if (Array.isArray(routed)) return real.apply(self, routed);
    return form === 'callback'
      ? process.nextTick(args.at(-1) as () => void, null, routed.result)
      : routed.result;
  };
  const applyLater = async (...call: Parameters<typeof apply>) => apply(...call);
  // A proxy keeps `realpath.native` and what `promisify` looks for.
  Reflect.set(holder, key, new Proxy(real, { apply: form === 'promise' ? applyLater : apply }));
}

/** For the rest of this thread's life. Call it before anything that may keep a function of `node:fs` is imported. */
export function redirectFs(overlay: Overlay): void {
  const patch = (name: string, route: (args: unknown[]) => ReturnType<Route>) => {
    const [callback, sync] = [Reflect.get(fs, name), Reflect.get(fs, `${name}Sync`)];
    reroute(callback, 'native', 'callback', route);
    reroute(sync, 'native', 'sync', route);
    reroute(fs, name, 'callback', route);
    reroute(fs, `${name}Sync`, 'sync', route);
    reroute(fs.promises, name, 'promise', route);
  };
  for (const [name, route] of Object.entries(routesInto(overlay)))
    patch(name, ([given, ...rest]) => {
      const path = toPath(given);
      const routed = route(path, rest);
      // What is not redirected keeps its spelling, which shows in results and messages.
      return Array.isArray(routed) && routed[0] === path ? routed.with(0, given) : routed;
    });
  patch('symlink', ([target, given, ...rest]) => {
    const link = toPath(given);
    const leadsTo = target instanceof URL ? toPath(target) : resolve(dirname(link), String(target));
    return [overlay.forReading(leadsTo), overlay.forWriting(link), ...rest];
  });
  syncBuiltinESMExports();
}
