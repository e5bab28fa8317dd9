import { isObject, kindOf, viewAs } from '../../../state/kinds.ts';
import { bytesOf } from '../../../state/parts.ts';
import { watchCalls, watchInstances, wrapMethod } from '../../patching.ts';
import { withoutBlobIds } from '../document-state.ts';
import type { ElementNames } from '../element-names.ts';
import type { GameWindow } from '../page-window.ts';

const tagOf = (value: object) => Object.prototype.toString.call(value).slice(8, -1);

/** Engines pack colours among their vertices, where an opaque one may read as NaN. Its other bits then stand for it. */
function withoutNaNs(floats: Float32Array): Float32Array {
  const words = new Int32Array(floats.buffer);
  for (let at = 0; at < floats.length; at++) {
    const word = words[at] as number;
    // Arithmetic gives only these two.
    if (Number.isNaN(floats[at]) && word << 1 !== 0x7fc00000 << 1)
      floats[at] = (word & 0x7fffff) | ((word >>> 31) << 23);
  }
  return floats;
}

/** Turns the arguments of draw calls into plain data that is the same in every run that draws the same. */
export class DrawnValues {
  private readonly names: ElementNames;
  private readonly origin = `${location.origin}/`;
  /** What gradients, patterns, paths, bitmaps and uniforms were made from. */
  private readonly madeFrom = new WeakMap<object, unknown>();

  /** Format 2 knew bitmaps, blobs and textures only by when they were first drawn with, and no pattern's transform. */
  private readonly isFormat2: boolean;
  private readonly blobSizes = new Map<string, number>();
  private readonly filledTextures = new WeakSet<object>();
  private boundTexture: unknown;

  constructor(names: ElementNames, isFormat2: boolean) {
    this.names = names;
    this.isFormat2 = isFormat2;
  }

  install(window: GameWindow): void {
    this.watchAdditions(window.CanvasGradient.prototype);
    this.watchAdditions(window.Path2D.prototype);
    watchInstances(window, 'Path2D', (path, args) => this.note(path, args.map(this.describe)));
    if (this.isFormat2) return;
    watchCalls(window.URL, 'createObjectURL', (_, url: string, [blob]) =>
      this.blobSizes.set(url, (blob as Blob).size),
    );
    watchCalls(window.CanvasPattern.prototype, 'setTransform', (pattern, _, [matrix]) => {
      const made = this.madeFrom.get(pattern) as unknown[] | undefined;
      if (made) made[3] = this.describe(matrix);
    });
    watchCalls(window, 'createImageBitmap', (_, made: Promise<ImageBitmap>, args) => {
      const name = this.nameAfter(made, 'bitmap', args);
      made.then(
        (bitmap) => this.note(bitmap, name),
        () => {},
      );
    });
    watchCalls(window.OffscreenCanvas?.prototype, 'transferToImageBitmap', (canvas, bitmap: ImageBitmap) =>
      this.note(bitmap, this.nameAfter(bitmap, 'bitmap', [canvas])),
    );
  }

  /** A name that does not depend on the order in which files arrive. */
  private nameAfter(owner: object, what: string, sources: readonly unknown[]): string {
    const words = sources.map(this.describe).map((source) => {
      if (!ArrayBuffer.isView(source)) return source;
      return `pixels ${bytesOf(source).reduce((hash, byte) => Math.imul(hash ^ byte, 0x01000193), 1) >>> 0}`;
    });
    return this.names.unique(owner, () => `${what} of ${words.join(' ')}`);
  }

  /** A texture goes by the first picture that is put into it. */
  noteTextureCall(method: string, args: readonly unknown[]): void {
    const [source, texture] = [args.at(-1), this.boundTexture];
    if (method === 'bindTexture') this.boundTexture = source;
    else if (this.isFormat2 || !isObject(texture) || !isObject(source) || !('width' in source)) return;
    else if (!this.filledTextures.has(texture) && this.filledTextures.add(texture))
      this.note(texture, this.nameAfter({}, 'Texture', [source]));
  }

  note<Made>(made: Made, from: unknown): Made {
    if (typeof made === 'object' && made !== null) this.madeFrom.set(made, from);
    return made;
  }

  private watchAdditions(prototype: object): void {
    for (const key of Object.keys(prototype)) {
      wrapMethod(prototype, key, (real, self, args) => {
        (this.madeFrom.get(self as object) as unknown[] | undefined)?.push([key, ...args.map(this.describe)]);
        return real.apply(self, args);
      });
    }
  }

  private nameOfAddress(url: string): string {
    const size = this.blobSizes.get(url);
    return size === undefined ? withoutBlobIds(url).replace(this.origin, '') : `blob ${size}`;
  }

  nameOfCanvas(canvas: HTMLCanvasElement | OffscreenCanvas): string {
    return 'localName' in canvas
      ? this.names.of(canvas)
      : this.names.unique(canvas, () => 'offscreen canvas');
  }

  readonly describe = (value: unknown): unknown => {
    if (typeof value !== 'object' || value === null) return value;
    const known = this.madeFrom.get(value);
    if (known !== undefined) return Array.isArray(known) ? [...known] : known;
    if (Array.isArray(value))
      return Array.from({ length: value.length }, (_, at) => this.describe(value[at]));
    if (ArrayBuffer.isView(value)) {
      const kind = kindOf(value);
      const copy = viewAs(kind === 'DataView' ? 'Uint8Array' : kind, bytesOf(value).slice().buffer);
      return kind === 'Float32Array' && !this.isFormat2 ? withoutNaNs(new Float32Array(copy.buffer)) : copy;
    }
    return this.describeObject(value, tagOf(value));
  };

  private describeObject(value: object, tag: string): unknown {
    switch (tag) {
      case 'HTMLImageElement':
      case 'HTMLVideoElement':
        return this.nameOfAddress((value as HTMLImageElement).src);
      case 'Blob':
        return `blob ${(value as Blob).size}`;
      case 'HTMLCanvasElement':
      case 'OffscreenCanvas':
        return this.nameOfCanvas(value as HTMLCanvasElement);
      case 'ImageData':
        return this.describe((value as ImageData).data);
      case 'ArrayBuffer':
        return new Uint8Array(value as ArrayBuffer).slice();
      case 'DOMMatrix':
        return this.describe((value as DOMMatrix).toFloat64Array());
      case 'Object':
        // A matrix or a corner's radii, or else a colour that the browser is going to turn into text.
        return String(value) === '[object Object]' ? JSON.stringify(value) : String(value);
      default:
        return this.madeFrom.get(
          this.note(
            value,
            this.names.unique(value, () => tag.replace(/^WebGL/, '')),
          ),
        );
    }
  }
}
