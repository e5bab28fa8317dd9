import { expectFinite, isCount, show, tagOf } from '../arguments.ts';
import { type BufferId, FLOATS_PER_RECT, type IRhiBackend, type RenderPass } from '../rhi.ts';

/** One call, with copies of its arguments. */
export type RhiCall = {
  [Op in keyof IRhiBackend]: { readonly op: Op; readonly args: Readonly<Parameters<IRhiBackend[Op]>> };
}[keyof IRhiBackend];

const PLACES = {
  idle: 'outside a frame',
  frame: 'in a frame, outside a render pass',
  pass: 'inside a render pass',
};

const VIEW_FIELDS = ['x', 'y', 'width', 'height'] as const;

type Place = keyof typeof PLACES;

/** Draws nothing, records everything, and refuses what a real back end would. A refused call is not recorded. */
export class NullRHI implements IRhiBackend {
  readonly calls: RhiCall[] = [];
  private place: Place = 'idle';
  private readonly rectCounts = new Map<BufferId, number>();
  private lastBuffer = 0;

  createBuffer(rects: Float32Array): BufferId {
    if (tagOf(rects) !== 'Float32Array')
      throw new TypeError(`createBuffer(): rects must be a Float32Array, not ${show(rects)}.`);
    if (rects.length % FLOATS_PER_RECT !== 0) {
      throw new RangeError(`A buffer holds ${FLOATS_PER_RECT} floats a rectangle, so not ${rects.length}.`);
    }
    this.calls.push({ op: 'createBuffer', args: [new Float32Array(rects)] });
    this.rectCounts.set(++this.lastBuffer, rects.length / FLOATS_PER_RECT);
    return this.lastBuffer;
  }

  beginFrame(): void {
    this.record({ op: 'beginFrame', args: [] }, 'idle', 'frame');
  }

  beginRenderPass({ clearColor, view }: RenderPass): void {
    for (const at of [0, 1, 2])
      expectFinite(`beginRenderPass(): clearColor[${at}]`, clearColor?.[at] as number);
    for (const field of VIEW_FIELDS) expectFinite(`beginRenderPass(): view.${field}`, view?.[field]);
    const pass: RenderPass = { clearColor: [...clearColor], view: { ...view } };
    this.record({ op: 'beginRenderPass', args: [pass] }, 'frame', 'pass');
  }

  draw(buffer: BufferId, count: number): void {
    this.expectPlace('draw', 'pass');
    const held = this.rectCounts.get(buffer);
    if (held === undefined) {
      throw new Error(`draw() got buffer ${show(buffer)}, which was not created since the last submit().`);
    }
    if (!isCount(count) || count > held) {
      throw new RangeError(`draw() cannot take ${show(count)} rectangles from a buffer of ${held}.`);
    }
    this.calls.push({ op: 'draw', args: [buffer, count] });
  }

  endRenderPass(): void {
    this.record({ op: 'endRenderPass', args: [] }, 'pass', 'frame');
  }

  submit(): void {
    this.record({ op: 'submit', args: [] }, 'frame', 'idle');
    this.rectCounts.clear();
  }

  private record(call: RhiCall, from: Place, to: Place): void {
    this.expectPlace(call.op, from);
    this.calls.push(call);
    this.place = to;
  }

  private expectPlace(op: string, place: Place): void {
    if (this.place !== place) {
      throw new Error(`${op}() was called ${PLACES[this.place]}. Call it ${PLACES[place]}.`);
    }
  }
}
