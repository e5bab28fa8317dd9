/** A buffer holds rectangles, each as x, y, width, height, red, green, blue. */
export const FLOATS_PER_RECT = 7;

/** Red, green and blue, each from 0 to 1. */
export type Color = readonly [red: number, green: number, blue: number];

export type BufferId = number;

export interface RenderPass {
  readonly clearColor: Color;
  /** The part of the plane that fills the target. x grows to the right and y downwards. */
  readonly view: { readonly x: number; readonly y: number; readonly width: number; readonly height: number };
}

/** The render interface. A frame calls its methods in the order in which they stand here. */
export interface IRhiBackend {
  /** Copies the rectangles. The buffer lasts until the next `submit`. */
  createBuffer(rects: Float32Array): BufferId;
  beginFrame(): void;
  beginRenderPass(pass: RenderPass): void;
  /** Fills the buffer's first `count` rectangles, later ones on top. */
  draw(buffer: BufferId, count: number): void;
  endRenderPass(): void;
  submit(): void;
}
