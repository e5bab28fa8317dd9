import type { DifferenceCells, ExplorerData, FrameAxis, FrameView } from './data.ts';
import { create, find } from './elements.ts';
import { createPlot, type Playhead } from './plot.ts';

/** Makes one failure's slider move its table, its timeline and its plots. */
export function connectExplorer(root: HTMLElement): void {
  const data: ExplorerData = JSON.parse(find(root, 'script').textContent ?? '');
  const slider = find<HTMLInputElement>(root, 'input[type=range]');
  const playhead: Playhead = {
    index: () => slider.valueAsNumber - Number(slider.min),
    moveTo(frame) {
      slider.valueAsNumber = frame;
      show();
    },
  };
  const plots = [...root.querySelectorAll<HTMLElement>('.plot')].map((figure, order) => {
    const series = data.series[order] as ExplorerData['series'][number];
    const redraw = createPlot(find(figure, '.canvas'), data, series, playhead);
    return (index: number) => {
      find(figure, '.expected').textContent = describeValue(series.expected[index]);
      find(figure, '.actual').textContent = describeValue(series.actual[index]);
      redraw();
    };
  });
  function show(): void {
    const view = data.frames[playhead.index()] as FrameView;
    // A page that got shorter would scroll, and take the slider from under the pointer.
    root.style.minHeight = `${root.getBoundingClientRect().height}px`;
    showFrame(root, view, data.axis);
    slider.setAttribute('aria-valuetext', `frame ${view.frame}: ${view.status}`);
    for (const showPlot of plots) showPlot(playhead.index());
  }
  slider.addEventListener('input', show);
  find(root, '.back').addEventListener('click', () => playhead.moveTo(data.failingFrame));
  find(root, '.controls').hidden = data.frames.length < 2;
  show();
  const release = () => root.style.removeProperty('min-height');
  release();
  addEventListener('resize', release);
  root.addEventListener('toggle', release, { capture: true });
}

function describeValue(value: number | null | undefined): string {
  if (typeof value !== 'number') return 'no finite number';
  return Object.is(value, -0) ? '-0' : String(value);
}

function showFrame(root: HTMLElement, view: FrameView, { first, last }: FrameAxis): void {
  find(root, '.frame').textContent = String(view.frame);
  find(root, '.status').textContent = view.status;
  find(root, '.input').textContent = view.input;
  find(root, '.differences').hidden = view.rows.length === 0;
  find(root, '.differences tbody').replaceChildren(...view.rows.map(differenceRow));
  for (const end of ['x1', 'x2']) {
    find(root, '.playhead').setAttribute(end, `${(100 * (view.frame - first)) / (last - first)}%`);
  }
}

function differenceRow({ path, expected, actual, change }: DifferenceCells): HTMLElement {
  const name = create('th', '', path, create('small', '', change));
  name.setAttribute('scope', 'row');
  return create('tr', '', name, create('td', 'expected', expected), create('td', 'actual', actual));
}
