import { wrapMethod } from '../../patching.ts';
import type { GameWindow } from '../page-window.ts';
import type { Shortcuts } from '../shortcuts.ts';

/** Calls that can change pixels and nothing else. */
export const ONLY_PAINTS =
  /^(fill|stroke)(Rect|Text)?$|^clear(Rect|Buffer\w+)?$|^draw(Image|Arrays|Elements|RangeElements)(Instanced)?$|^(blitFramebuffer|generateMipmap|bufferSubData|tex(Sub)?Image2D)$/;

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

/** Leaves canvases unpainted, which is several times quicker, for as long as nobody looks at their pixels. */
export class Painting {
  /** The present world is going to be seen, or have its picture taken. */
  keepsPicture = false;
  /** Some world of this tab has asked for it. */
  hasWebGL = false;
  private readonly shortcuts: Shortcuts;
  private readonly unpainted = new WeakSet<object>();

  constructor(shortcuts: Shortcuts) {
    this.shortcuts = shortcuts;
  }

  /** Whether a call that only paints may be left out. */
  skips(context: { canvas: Canvas }, method: string, args: readonly unknown[]): boolean {
    if (this.keepsPicture || !this.shortcuts.allows('not painting')) return false;
    const [{ canvas }, [source]] = [context, args];
    // A 2D canvas that is not shown is mostly there to be read. WebGL on the processor is too slow to paint on a guess.
    const isSeldomRead = (canvas as HTMLCanvasElement).isConnected || !('fillRect' in context);
    const isCopy = method === 'drawImage';
    if (isCopy && !canBeDrawn(source)) return false;
    // Without a picture to upload, such a call makes room for a framebuffer, whose state a game does ask about.
    if (method.startsWith('tex') && !canBeDrawn(args.at(-1))) return false;
    if (method === 'bufferSubData' && !ArrayBuffer.isView(args[2])) return false;
    const skips = isSeldomRead || (isCopy && this.unpainted.has(source as object));
    if (skips) this.unpainted.add(canvas);
    return skips;
  }

  noteRead(canvas: unknown): void {
    if (this.unpainted.has(canvas as object)) this.shortcuts.giveUp('not painting');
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
