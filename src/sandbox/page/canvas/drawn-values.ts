import { kindOf, viewAs } from '../../../state/kinds.ts';
import { bytesOf } from '../../../state/parts.ts';
import { watchInstances, wrapMethod } from '../../patching.ts';
import { withoutBlobIds } from '../document-state.ts';
import type { ElementNames } from '../element-names.ts';
import type { GameWindow } from '../page-window.ts';

const tagOf = (value: object) => Object.prototype.toString.call(value).slice(8, -1);

/** Turns the arguments of draw calls into plain data that is the same in every run that draws the same. */
export class DrawnValues {
  private readonly names: ElementNames;
  private readonly origin: string;
  /** What gradients, patterns, paths, bitmaps and uniforms were made from. */
  private readonly madeFrom = new WeakMap<object, unknown>();

  constructor(window: GameWindow, names: ElementNames) {
    this.names = names;
    this.origin = `${window.location.origin}/`;
    this.watchAdditions(window.CanvasGradient.prototype);
    this.watchAdditions(window.Path2D.prototype);
    watchInstances(window, 'Path2D', (path, args) => this.note(path, args.map(this.describe)));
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
      return viewAs(kind === 'DataView' ? 'Uint8Array' : kind, bytesOf(value).slice().buffer);
    }
    return this.describeObject(value, tagOf(value));
  };

  private describeObject(value: object, tag: string): unknown {
    switch (tag) {
      case 'HTMLImageElement':
      case 'HTMLVideoElement':
        return withoutBlobIds((value as HTMLImageElement).src).replace(this.origin, '');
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
