import { getOrInsert } from '../../contract/get-or-insert.ts';
import { wrapClass, wrapMethod } from '../patching.ts';
import type { Arrivals } from './arrivals.ts';
import type { Hold } from './browser-promises.ts';
import { define, type GameWindow, wrapAccessor } from './page-window.ts';

const SAMPLE_RATE = 44_100;
const READY_EVENTS = ['durationchange', 'loadedmetadata', 'loadeddata', 'canplay', 'canplaythrough'];
const HAVE_ENOUGH_DATA = 4;

/** Both last as long as the tab, since every world asks for the same sounds. */
const isServed = new Map<string, Promise<boolean>>();
const decoded = new Map<string, Promise<AudioBuffer>>();

function serves(url: string): Promise<boolean> {
  if (!/^https?:/.test(url)) return Promise.resolve(true);
  const isFound = async () => (await fetch(url, { method: 'HEAD', cache: 'no-store' })).ok;
  return getOrInsert(isServed, url, () => isFound().catch(() => false));
}

/** Decoding takes longer than all the rest of a load. A buffer belongs to no one context. */
async function decode(data: ArrayBuffer): Promise<AudioBuffer> {
  const key = new Uint32Array(await crypto.subtle.digest('SHA-1', data)).join();
  return getOrInsert(decoded, key, () => new OfflineAudioContext(1, 1, SAMPLE_RATE).decodeAudioData(data));
}

/** Web Audio with no device behind it. Its graph can be built, and never plays. */
export function silenceWebAudio(window: GameWindow, hold: Hold, readClockMs: () => number): void {
  const resolved = () => window.Promise.resolve();
  // A page may edit its samples. Few do, so they are copied only when it asks for them.
  const unfilled = new WeakMap<object, AudioBuffer>();
  const copyOf = (shared: AudioBuffer) => {
    const { length, numberOfChannels, sampleRate } = shared;
    const copy = new window.AudioBuffer({ length, numberOfChannels, sampleRate });
    unfilled.set(copy, shared);
    return copy;
  };
  const fill = (copy: AudioBuffer) => {
    const shared = unfilled.get(copy);
    unfilled.delete(copy);
    for (let channel = 0; shared && channel < shared.numberOfChannels; channel++)
      copy.copyToChannel(shared.getChannelData(channel), channel);
  };
  for (const key of ['getChannelData', 'copyFromChannel', 'copyToChannel'])
    wrapMethod(window.AudioBuffer.prototype, key, (real, self, args) => {
      fill(self as AudioBuffer);
      return real.apply(self, args);
    });
  wrapAccessor(window.AudioBufferSourceNode.prototype, 'buffer', {
    set(source, buffer, real) {
      // Only an offline context of the page's own ever plays.
      if (!(source.context instanceof AudioContext)) fill(buffer as AudioBuffer);
      real();
    },
  });
  class AudioContext extends window.OfflineAudioContext {
    constructor() {
      super(2, 1, SAMPLE_RATE);
    }

    override get currentTime(): number {
      return readClockMs() / 1000;
    }

    override decodeAudioData(
      data: ArrayBuffer,
      onDone?: DecodeSuccessCallback,
      onError?: DecodeErrorCallback,
    ) {
      const held = hold('decodeAudioData', decode(data).then(copyOf));
      held.then(onDone, onError ?? (() => {}));
      return held;
    }
  }
  function createSource(this: AudioContext) {
    return this.createGain();
  }
  define(AudioContext.prototype, {
    ...{ state: 'running', baseLatency: 0, outputLatency: 0 },
    ...{ resume: resolved, suspend: resolved, close: resolved },
    ...{ createMediaElementSource: createSource, createMediaStreamSource: createSource },
  });
  define(window, { AudioContext });
  define(window.SpeechSynthesis?.prototype, { speak() {} });
}

/** `<audio>` and `<video>` become ready in their turn if their file is there. They can start, and never get any further. */
export function silenceMedia(window: GameWindow, arrivals: Arrivals): { loadMarkup(): void } {
  const { prototype } = window.HTMLMediaElement;
  const sources = new WeakMap<HTMLMediaElement, string>();
  const ready = new WeakSet<HTMLMediaElement>();
  const playing = new WeakSet<HTMLMediaElement>();
  const latest = new WeakMap<HTMLMediaElement, unknown>();

  function load(media: HTMLMediaElement): void {
    const urls = [media.src, ...Array.from(media.querySelectorAll('source'), ({ src }) => src)].filter(
      Boolean,
    );
    if (urls.length === 0) return;
    const finish = arrivals.start(`${media.localName}.load`);
    latest.set(media, finish);
    void Promise.all(urls.map(serves)).then((found) =>
      finish(() => {
        if (latest.get(media) !== finish) return;
        if (found.includes(true)) ready.add(media);
        for (const type of ready.has(media) ? READY_EVENTS : ['error'])
          media.dispatchEvent(new window.Event(type));
      }),
    );
  }

  wrapAccessor(prototype, 'src', {
    get: (media, real) => sources.get(media) ?? real(),
    set(media, value) {
      sources.set(media, value === '' ? '' : (URL.parse(String(value), window.document.baseURI)?.href ?? ''));
      load(media);
    },
  });
  const readyValues = { readyState: [0, HAVE_ENOUGH_DATA], duration: [Number.NaN, 1] };
  for (const [key, values] of Object.entries(readyValues))
    wrapAccessor(prototype, key, { get: (media) => values[Number(ready.has(media))] });
  wrapAccessor(prototype, 'error', { get: () => null });
  wrapAccessor(prototype, 'paused', { get: (media) => !playing.has(media) });
  wrapMethod(prototype, 'load', (_, media) => load(media as HTMLMediaElement));
  const tell = (media: unknown, ...types: string[]) =>
    arrivals.queue(() => {
      for (const type of types) (media as HTMLMediaElement).dispatchEvent(new window.Event(type));
    });
  wrapMethod(prototype, 'pause', (_, media) => {
    if (playing.delete(media as HTMLMediaElement)) tell(media, 'pause');
  });
  wrapMethod(prototype, 'play', (_, media) => {
    if (!playing.has(media as HTMLMediaElement)) tell(media, 'play', 'playing');
    playing.add(media as HTMLMediaElement);
    return window.Promise.resolve();
  });
  wrapClass<typeof Audio>(window, 'Audio', {
    construct: (Real, [src]) => Object.assign(new Real(), src === undefined ? {} : { src }),
  });
  // The browser tries to load those that the markup names, and tells of it when it likes.
  const swallow = (event: Event) => {
    const isMedia =
      event.target instanceof window.HTMLMediaElement || event.target instanceof window.HTMLSourceElement;
    if (isMedia && event.isTrusted) event.stopImmediatePropagation();
  };
  for (const type of [
    ...READY_EVENTS,
    'loadstart',
    'progress',
    'suspend',
    'error',
    'play',
    'timeupdate',
    'ended',
  ])
    window.addEventListener(type, swallow, true);
  return {
    loadMarkup: () => window.document.querySelectorAll<HTMLMediaElement>('audio, video').forEach(load),
  };
}
