import { wrapGetter, wrapMethod } from '../../patching.ts';
import type { GameWindow } from '../page-window.ts';

/** Says that a file has begun to load. The result takes a function that tells the page, and the name of any error. */
export type StartFile = () => (deliver?: (failed?: string) => void, failed?: string) => void;

/** The browser's promises whose results a game waits for, by class. */
const PROMISES = {
  window: 'fetch createImageBitmap',
  WebAssembly: 'compile instantiate compileStreaming instantiateStreaming',
  Response: 'json text blob arrayBuffer',
  Blob: 'text arrayBuffer',
  HTMLImageElement: 'decode',
  HTMLMediaElement: 'play',
  AudioContext: 'resume suspend',
  FontFace: 'load',
};

/** Makes each of those promises settle in a task of its own. */
export function watchFilePromises(window: GameWindow, startFile: StartFile): void {
  const hold = (promise: unknown) => {
    const finish = startFile();
    return new window.Promise((resolve, reject) => {
      (promise as Promise<unknown>).then(
        (value) =>
          finish((failed) => (failed ? reject(new window.DOMException(failed, failed)) : resolve(value))),
        (error) => finish(() => reject(error), String(error?.name)),
      );
    });
  };
  const watch = (owner: object | undefined, key: string) =>
    wrapMethod(owner, key, (real, self, args) => hold(real.apply(self, args)));
  for (const [name, keys] of Object.entries(PROMISES)) {
    const found = Reflect.get(window, name);
    for (const key of keys.split(' ')) watch(typeof found === 'function' ? found.prototype : found, key);
  }
  watch(window.document.fonts, 'load');
  wrapGetter(window.document.fonts, 'ready', (real, self) => hold(real.call(self)));
  wrapMethod(window.AudioContext?.prototype, 'decodeAudioData', (real, self, [data, onDone, onError]) => {
    const held = hold(real.call(self, data));
    if (onDone || onError) held.then(onDone as never, (onError ?? (() => {})) as never);
    return held;
  });
}
