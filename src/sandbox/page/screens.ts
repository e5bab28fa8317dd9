import type { ScreenRequest } from '../../protocol/page.ts';
import type { PageWorld } from './page-world.ts';

function largestCanvas(document: Document): HTMLCanvasElement | undefined {
  const canvases = Array.from(document.querySelectorAll('canvas'));
  return canvases.sort((a, b) => b.width * b.height - a.width * a.height)[0];
}

/** A PNG in base64. Nothing for a canvas that the page does not have. */
export async function takeScreen(
  { window }: PageWorld,
  of: ScreenRequest['of'],
): Promise<string | undefined> {
  const { document } = window;
  if (of === 'canvas') return largestCanvas(document)?.toDataURL().split(',')[1];
  const response = await fetch(new URL('screen', import.meta.url), { method: 'POST' });
  if (!response.ok) throw new Error(`the browser could not take a screenshot: ${await response.text()}`);
  return response.text();
}
