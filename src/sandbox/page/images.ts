import type { Arrivals } from './arrivals.ts';
import { define, type GameWindow, wrapAccessor } from './page-window.ts';

/** Until its turn has come an image seems to be loading, also if the browser had it at once. Gives those that do. */
export function watchImages(
  window: GameWindow,
  arrivals: Pick<Arrivals, 'start'>,
): { has(image: HTMLImageElement): boolean } {
  const { prototype } = window.HTMLImageElement;
  const loading = new WeakMap<HTMLImageElement, ReturnType<Arrivals['start']>>();
  const onResult = (event: Event) => {
    const image = event.currentTarget as HTMLImageElement;
    const finish = loading.get(image);
    if (!finish || !event.isTrusted) return;
    event.stopImmediatePropagation();
    finish(() => {
      if (loading.get(image) === finish && loading.delete(image))
        image.dispatchEvent(new window.Event(event.type));
    });
  };
  const start = (image: HTMLImageElement) => {
    if (image.loading === 'lazy') image.loading = 'eager';
    loading.get(image)?.();
    loading.set(image, arrivals.start('Image.src'));
    for (const type of ['load', 'error']) image.addEventListener(type, onResult, true);
  };
  wrapAccessor(prototype, 'src', {
    set(image, _, real) {
      start(image);
      real();
    },
  });
  const { setAttribute } = window.Element.prototype;
  define(prototype, {
    setAttribute(this: HTMLImageElement, name: string, value: string) {
      if (name === 'src') start(this);
      setAttribute.call(this, name, value);
    },
  });
  for (const key of ['complete', 'naturalWidth', 'naturalHeight', 'width', 'height']) {
    const meanwhile = (image: HTMLImageElement) =>
      key !== 'complete' && (Number(image.getAttribute(key)) || 0);
    wrapAccessor(prototype, key, {
      get: (image, real) => (loading.has(image) ? meanwhile(image) : real()),
    });
  }
  return loading;
}
