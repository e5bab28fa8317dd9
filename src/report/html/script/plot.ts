import uPlot from 'uplot';
import type { ViewerData } from './data.ts';
import { createScale, MARGIN_PX, roundTicks } from './scale.ts';
import { onThemeChange, themeColor } from './theme.ts';

const HEIGHT_PX = 108;
const FONT = '11px system-ui, sans-serif';

/** The frame that the slider is on, as an index into `frames`. */
export interface Playhead {
  index(): number;
  moveTo(frame: number): void;
}

/** Plots one field of both runs in `host`. Returns a function that draws it again. */
export function createPlot(
  host: HTMLElement,
  data: ViewerData,
  { expected, actual }: ViewerData['series'][number],
  playhead: Playhead,
): () => void {
  const { first, last } = data.axis;
  const scale = createScale([...expected, ...actual]);
  const runs = [expected, actual].map((run) =>
    run.map((value) => (value === null ? null : scale.place(value))),
  );
  const options: uPlot.Options = {
    width: host.clientWidth,
    height: HEIGHT_PX,
    padding: [4, MARGIN_PX.right, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: [first, last] },
      y: { range: [-0.1, 1.1] },
    },
    axes: [
      {
        ...axis(roundTicks(first, last).map((at) => ({ at, label: String(at) }))),
        size: 22,
        grid: { show: false },
      },
      { ...axis(scale.ticks), size: MARGIN_PX.left },
    ],
    series: [{}, line('expected', 3, []), line('actual', 2, [5, 3])],
    hooks: {
      drawAxes: [(plot) => drawMarks(plot, data)],
      draw: [(plot) => drawPlayhead(plot, playhead.index())],
    },
  };
  const plot = new uPlot(options, [data.frames, ...runs], host);
  const scrub = (event: PointerEvent) => {
    if (event.buttons === 1) playhead.moveTo(Math.round(plot.posToVal(event.offsetX, 'x')));
  };
  plot.over.addEventListener('pointerdown', scrub);
  plot.over.addEventListener('pointermove', scrub);
  new ResizeObserver(() => plot.setSize({ width: host.clientWidth, height: HEIGHT_PX })).observe(host);
  const redraw = () => plot.redraw(false);
  onThemeChange(redraw);
  return redraw;
}

function axis(ticks: readonly { at: number; label: string }[]): uPlot.Axis {
  return {
    font: FONT,
    stroke: () => themeColor('muted'),
    grid: { stroke: () => themeColor('line'), width: 1 },
    ticks: { show: false },
    splits: () => ticks.map(({ at }) => at),
    values: () => ticks.map(({ label }) => label),
  };
}

/** The second run is dashed and thinner, so both stay visible where they overlap, even without colour. */
function line(run: 'expected' | 'actual', width: number, dash: number[]): uPlot.Series {
  const stroke = () => themeColor(run);
  return { stroke, width, dash: dash.map((px) => px * uPlot.pxRatio), points: { show: false } };
}

function drawMarks(plot: uPlot, { failingFrame, saveFrames }: ViewerData): void {
  const { ctx, bbox } = plot;
  const x = Math.max(bbox.left, plot.valToPos(failingFrame, 'x', true));
  ctx.save();
  ctx.fillStyle = themeColor('wash');
  ctx.fillRect(x, bbox.top, Math.max(0, bbox.left + bbox.width - x), bbox.height);
  ctx.restore();
  for (const frame of saveFrames) drawRule(plot, frame, 'save', [3, 3]);
  drawRule(plot, failingFrame, 'bad', []);
}

function drawRule(plot: uPlot, frame: number, color: string, dash: number[]): void {
  const { ctx, bbox } = plot;
  const x = plot.valToPos(frame, 'x', true);
  if (x < bbox.left - 1 || x > bbox.left + bbox.width + 1) return;
  ctx.save();
  ctx.strokeStyle = themeColor(color);
  ctx.lineWidth = (color === 'text' ? 1 : 2) * uPlot.pxRatio;
  ctx.setLineDash(dash.map((px) => px * uPlot.pxRatio));
  ctx.beginPath();
  ctx.moveTo(x, bbox.top);
  ctx.lineTo(x, bbox.top + bbox.height);
  ctx.stroke();
  ctx.restore();
}

function drawPlayhead(plot: uPlot, index: number): void {
  const { ctx, data } = plot;
  const frame = data[0][index] as number;
  drawRule(plot, frame, 'text', [1, 2]);
  ctx.save();
  ['expected', 'actual'].forEach((run, order) => {
    const value = data[order + 1]?.[index];
    if (typeof value !== 'number') return;
    const radius = (5 - order * 1.5) * uPlot.pxRatio;
    ctx.fillStyle = themeColor(run);
    ctx.beginPath();
    ctx.arc(plot.valToPos(frame, 'x', true), plot.valToPos(value, 'y', true), radius, 0, 2 * Math.PI);
    ctx.fill();
  });
  ctx.restore();
}
