import { type BufferId, FLOATS_PER_RECT, type IRhiBackend, type RenderPass } from 'helio-verify/kernel';

function cssColor(channels: Iterable<number>): string {
  return `rgb(${Array.from(channels, (channel) => Math.round(255 * channel)).join(' ')})`;
}

/** Draws on a 2D canvas. */
export class CanvasRhi implements IRhiBackend {
  private readonly context: CanvasRenderingContext2D;
  private readonly buffers = new Map<BufferId, Float32Array>();
  private lastBuffer = 0;

  constructor(canvas: HTMLCanvasElement) {
    const context = canvas.getContext('2d');
    if (!context) throw new Error('This browser has no 2D canvas.');
    this.context = context;
  }

  createBuffer(rects: Float32Array): BufferId {
    this.buffers.set(++this.lastBuffer, rects.slice());
    return this.lastBuffer;
  }

  beginFrame(): void {
    this.context.resetTransform();
  }

  beginRenderPass({ clearColor, view }: RenderPass): void {
    const { context } = this;
    context.save();
    context.scale(context.canvas.width / view.width, context.canvas.height / view.height);
    context.translate(-view.x, -view.y);
    context.fillStyle = cssColor(clearColor);
    context.fillRect(view.x, view.y, view.width, view.height);
  }

  draw(buffer: BufferId, count: number): void {
    const rects = this.buffers.get(buffer);
    if (!rects) throw new RangeError(`Buffer ${buffer} was not created since the last submit.`);
    for (let at = 0; at < count * FLOATS_PER_RECT; at += FLOATS_PER_RECT) {
      const [x = 0, y = 0, width = 0, height = 0, ...color] = rects.subarray(at, at + FLOATS_PER_RECT);
      this.context.fillStyle = cssColor(color);
      this.context.fillRect(x, y, width, height);
    }
  }

  endRenderPass(): void {
    this.context.restore();
  }

  submit(): void {
    this.buffers.clear();
  }
}
