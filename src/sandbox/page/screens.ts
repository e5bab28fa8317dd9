import { LONGEST_SIDE } from '../../contract/validate-page.ts';
import type { ScreenRequest } from '../../protocol/page.ts';
import type { PageWorld } from './page-world.ts';

/** A PNG in base64. Nothing for a canvas that the page does not have. The images of format 2 end with the window. */
export async function takeScreen(
  { window: { document }, frame }: PageWorld,
  of: ScreenRequest['of'],
  isFormat2: boolean,
): Promise<string | undefined> {
  const canvases = Array.from(document.querySelectorAll('canvas'));
  canvases.sort((a, b) => b.width * b.height - a.width * a.height);
  if (of === 'canvas') return canvases[0]?.toDataURL().split(',')[1];
  const own = { width: frame.width, height: frame.height };
  const boxes = isFormat2 ? [] : canvases.map((canvas) => canvas.getBoundingClientRect());
  // A canvas that fills the window would grow with it, and mostly sticks out by no more than its margin.
  const side = (size: string, length: 'width' | 'height', end: 'right' | 'bottom') =>
    Math.min(
      LONGEST_SIDE,
      Math.max(+size, ...boxes.map((box) => (box[length] === +size ? 0 : Math.ceil(box[end])))),
    );
  const size = { width: side(own.width, 'width', 'right'), height: side(own.height, 'height', 'bottom') };
  Object.assign(frame, size);
  const response = await fetch(new URL('screen', import.meta.url), {
    method: 'POST',
    body: JSON.stringify(size),
  });
  Object.assign(frame, own);
  if (!response.ok) throw new Error(`the browser could not take a screenshot: ${await response.text()}`);
  return response.text();
}
