import type { PagePicture } from '../../../contract/page.ts';
import { hashText } from '../../../state/strict/labels.ts';
import { type Method, wrapMethod } from '../../patching.ts';
import type { GameWindow } from '../page-window.ts';
import { argumentNames } from './argument-names.ts';
import type { DrawnValues } from './drawn-values.ts';
import { ONLY_PAINTS, type Painting } from './painting.ts';

type Context = CanvasRenderingContext2D | WebGLRenderingContext;

/** One context's calls in the present frame. */
interface Calls {
  readonly canvas: Context['canvas'];
  byMethod: Record<string, unknown>;
  /** A hash of the order in which the methods were called. */
  order: number;
  isEmpty: boolean;
}

/** These draw nothing, and when a game calls them may depend on the driver or on the garbage collector. */
const NO_DRAWING =
  /^(get|is|measure|check|read|delete|fence|clientWait|wait|flush|finish|create|(begin|end)Query)/;
const READS_PIXELS = /^(getImageData|readPixels|getBufferSubData)$/;
const MAKES_STYLE = /^create(\w+Gradient|Pattern)$/;

/** The part of its data that a call of WebGL 2 uploads. The rest may be left over from anything. */
function uploaded(method: string, args: unknown[]): unknown[] {
  const dataAt = method === 'bufferData' ? 1 : 2;
  const [data, from = 0, length] = [args[dataAt], args[3], args[4]] as [Float32Array, number?, number?];
  return data?.subarray
    ? args.slice(0, 3).with(dataAt, data.subarray(from, length ? from + length : undefined))
    : args;
}

/** Notes all that a document draws on its canvases, in 2D and with WebGL. */
export class DrawCalls {
  private readonly values: DrawnValues;
  private readonly painting: Painting;
  private readonly byContext = new WeakMap<object, Calls>();
  private readonly watched = new Set<object>();
  private readonly contexts = new Set<Context>();
  private drawnOn: Calls[] = [];
  /** Off if the page has an `observe`. Then painting is only left out. */
  private readonly records: boolean;

  constructor(values: DrawnValues, painting: Painting, records: boolean) {
    this.values = values;
    this.painting = painting;
    this.records = records;
  }

  /** For the document, and for each of its workers. */
  install(window: GameWindow): void {
    const { painting } = this;
    this.values.install(window);
    painting.install(window);
    for (const owner of [window.HTMLCanvasElement, window.OffscreenCanvas]) {
      // WebGL has hundreds of methods, so a kind of context is watched only once the page has one.
      wrapMethod(owner?.prototype, 'getContext', (real, canvas, [kind, options]) => {
        const keeps = painting.keepsPicture && kind !== '2d' && { preserveDrawingBuffer: true };
        const context = real.call(
          canvas,
          kind,
          keeps ? { ...(options as object), ...keeps } : options,
        ) as Context | null;
        if (context) this.watch(Object.getPrototypeOf(context));
        if (context && 'getExtension' in context) this.contexts.add(context);
        painting.hasWebGL ||= this.contexts.size > 0;
        return context;
      });
    }
  }

  private callsOf(context: Context): Calls {
    let calls = this.byContext.get(context);
    if (!calls) {
      calls = { canvas: context.canvas, byMethod: {}, order: 0, isEmpty: true };
      this.byContext.set(context, calls);
    }
    return calls;
  }

  private add(context: Context, key: string, code: number, call: unknown): void {
    const calls = this.callsOf(context);
    if (calls.isEmpty) this.drawnOn.push(calls);
    calls.isEmpty = false;
    calls.order = Math.imul(calls.order ^ code, 0x01000193) >>> 4;
    const known = calls.byMethod[key];
    if (call === undefined) calls.byMethod[key] = (typeof known === 'number' ? known : 0) + 1;
    else if (Array.isArray(known)) known.push(call);
    else calls.byMethod[key] = [call];
  }

  /** Gives a function that turns one call's arguments into data: nothing if it has none. */
  private describer(method: string): (args: unknown[]) => unknown {
    const { describe } = this.values;
    const namesByCount: (string[] | null | undefined)[] = [];
    const uploads = method === 'bufferData' || method === 'bufferSubData';
    return (given) => {
      const args = uploads && given.length > 3 ? uploaded(method, given) : given;
      const { length } = args;
      if (length === 0) return undefined;
      namesByCount[length] ??= argumentNames(method, length) ?? null;
      const names = namesByCount[length];
      if (!names) return length === 1 ? (describe(args[0]) ?? null) : args.map(describe);
      const call: Record<string, unknown> = {};
      for (let at = 0; at < length; at++) call[names[at] ?? at] = describe(args[at]);
      return call;
    };
  }

  private drawing(method: string, real: Method): Method {
    const { painting, records, values } = this;
    const [code, describe] = [hashText(method), this.describer(method)];
    const onlyPaints = ONLY_PAINTS.test(method);
    const add = this.add.bind(this);
    const isOfTexture = records && /^(bindTexture|tex(Sub)?Image2D)$/.test(method);
    return function (this: unknown, ...args) {
      const context = this as Context;
      const isSkipped = onlyPaints && args.length >= real.length && painting.skips(context, method, args);
      const result = isSkipped ? undefined : real.apply(context, args);
      if (isOfTexture) values.noteTextureCall(method, args);
      if (records) add(context, method, code, describe(args));
      return result;
    };
  }

  private watchMethod(prototype: object, key: string, real: Method): void {
    const { values, painting, records } = this;
    if (READS_PIXELS.test(key)) {
      wrapMethod(prototype, key, (read, self, args) => {
        painting.noteRead((self as Context).canvas);
        return read.apply(self, args);
      });
    } else if (records && (MAKES_STYLE.test(key) || key === 'getUniformLocation')) {
      const from = (args: unknown[]) =>
        MAKES_STYLE.test(key) ? [key, ...args.map(values.describe)] : args[1];
      wrapMethod(prototype, key, (make, self, args) => values.note(make.apply(self, args), from(args)));
    } else if (key === 'getExtension') {
      wrapMethod(prototype, key, (get, self, args) =>
        this.watchExtension(self as Context, args[0], get.apply(self, args)),
      );
    } else if (records ? !NO_DRAWING.test(key) : ONLY_PAINTS.test(key)) {
      Reflect.set(prototype, key, this.drawing(key, real));
    }
  }

  /** WebGL 1 draws instances through an extension. One that compiles in the background would finish when it likes. */
  private watchExtension(context: Context, name: unknown, extension: unknown): unknown {
    if (name === 'KHR_parallel_shader_compile' || String(name).includes('timer_query')) return null;
    if (
      extension &&
      !Object.hasOwn(extension, 'canvas') &&
      /instanced_arrays|multi_draw|vertex_array/.test(String(name))
    ) {
      Object.defineProperty(extension, 'canvas', { value: context.canvas });
      this.byContext.set(extension, this.callsOf(context));
      this.watch(Object.getPrototypeOf(extension));
    }
    return extension;
  }

  private watch(prototype: object): void {
    if (this.watched.size === this.watched.add(prototype).size) return;
    const { describe } = this.values;
    const add = this.add.bind(this);
    for (const [key, { value, set }] of Object.entries(Object.getOwnPropertyDescriptors(prototype))) {
      if (typeof value === 'function' && key !== 'constructor') this.watchMethod(prototype, key, value);
      if (!set || !this.records) continue;
      const code = hashText(key);
      Object.defineProperty(prototype, key, {
        set(this: Context, given: unknown) {
          set.call(this, given);
          add(this, key, code, describe(given) ?? null);
        },
      });
    }
  }

  /** The calls since the last time. A method that takes no arguments is only counted. */
  take(): PagePicture['draws'] {
    const draws: Record<string, Record<string, unknown>> = {};
    for (const calls of this.drawnOn) {
      const { canvas, byMethod, order } = calls;
      draws[this.values.nameOfCanvas(canvas)] = Object.assign(byMethod, {
        width: canvas.width,
        height: canvas.height,
        order,
      });
      Object.assign(calls, { byMethod: {}, order: 0, isEmpty: true });
    }
    this.drawnOn = [];
    return draws;
  }

  /** A tab may have only a few contexts of WebGL, and would wait for the garbage collector to end them. */
  close(): void {
    for (const context of this.contexts)
      (context as WebGLRenderingContext).getExtension('WEBGL_lose_context')?.loseContext();
  }
}
