import { wrapMethod } from '../../globals/interceptor.ts';
import type { GameWindow } from '../page-window.ts';

/** Calls that change pixels and nothing else. */
export const ONLY_PAINTS =
  /^(fill|stroke)(Rect|Text)?$|^clear(Rect|Buffer\w+)?$|^draw(Image|Arrays|Elements|RangeElements)(Instanced)?$|^blitFramebuffer$/;

type Canvas = HTMLCanvasElement | OffscreenCanvas;

/** Whether `drawImage` is sure not to throw on it. */
function canBeDrawn(source: unknown): boolean {
  const { naturalWidth, width, height } = (source ?? {}) as Partial<HTMLImageElement>;
  return (
    typeof source === 'object' &&
    source !== null &&
    'width' in source &&
    (naturalWidth ?? (height && width) ?? 0) > 0
  );
}

/**
 * Leaves a shown canvas unpainted, which is several times quicker, for as long as nobody looks at its pixels. A page
 * that does look has got the wrong ones: that run is played again, and from then on all is painted.
 */
export class Painting {
  /** The present world is going to be seen, or have its picture taken. */
  keepsPicture = false;
  /** What a page draws while it loads is little, and often read. */
  isLoading = true;
  private isNeeded = false;
  private wasMissed = false;
  private readonly unpainted = new WeakSet<object>();

  /** Whether a call that only paints may be left out. */
  skips(canvas: Canvas, method: string, args: readonly unknown[]): boolean {
    if (this.keepsPicture || this.isLoading || this.isNeeded) return false;
    const [source] = args;
    const isCopy = method === 'drawImage';
    if (isCopy && !canBeDrawn(source)) return false;
    const skips =
      (canvas as HTMLCanvasElement).isConnected || (isCopy && this.unpainted.has(source as object));
    if (skips) this.unpainted.add(canvas);
    return skips;
  }

  noteRead(canvas: unknown): void {
    if (!this.isNeeded && this.unpainted.has(canvas as object)) this.isNeeded = this.wasMissed = true;
  }

  /** Whether the page has read pixels that were not there, since the last call. */
  takeMissed(): boolean {
    const { wasMissed } = this;
    this.wasMissed = false;
    return wasMissed;
  }

  install(window: GameWindow): void {
    const reading = (
      owner: object | undefined,
      key: string,
      canvasOf: (self: unknown, args: unknown[]) => unknown,
    ) =>
      wrapMethod(owner, key, (real, self, args) => {
        this.noteRead(canvasOf(self, args));
        return real.apply(self, args);
      });
    for (const key of ['toDataURL', 'toBlob'])
      reading(window.HTMLCanvasElement.prototype, key, (self) => self);
    reading(window.OffscreenCanvas?.prototype, 'convertToBlob', (self) => self);
    reading(window, 'createImageBitmap', (_, [source]) => source);
  }
}
