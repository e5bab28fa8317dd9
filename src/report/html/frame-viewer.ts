import type { Failed } from '../../verify/results/report.ts';
import { formatJson } from '../json.ts';
import { type Content, Markup, markup } from '../text/markup.ts';
import { cut } from '../text/visible.ts';
import { describeWorld, listFacts } from '../text/wording.ts';
import { differenceTable, moreNote } from './cause.ts';
import { describeFailingFrame, viewFrames } from './frames.ts';
import { plot, plottedSeries, whyNoPlot } from './plots.ts';
import { prose } from './prose.ts';
import type { ViewerData } from './script/data.ts';
import { inputList, timeline } from './timeline.ts';

/** A failure frame by frame: its inputs and plots, and beside them the slider and the fields that differ. */
export function frameViewer(failure: Failed): Markup {
  const frames = viewFrames(failure);
  const series = plottedSeries(failure);
  const [first, last] = [frames[0]?.frame ?? 0, frames.at(-1)?.frame ?? 0];
  const data: ViewerData = {
    frames: frames.map(({ frame }) => frame),
    series: series.map(({ expected, actual }) => ({ expected, actual })),
    failingFrame: failure.frame,
    saveFrames: failure.saveFrames,
    axis:
      series.length > 0 && first < last
        ? { first, last }
        : { first: 0, last: Math.max(1, failure.inputFrames, last) },
  };
  return markup`<div class="viewer" data-viewer>
<div>
<h4>Inputs ${legend(failure, series.length > 0)}</h4>
${timeline(failure, data.axis)}
${series.map(plot)}
${series.length === 0 && markup`<p class="muted no-plot">There is no plot: ${prose(whyNoPlot(failure))}.</p>`}
${inputList(data.axis.first > 0 ? 'All the inputs as a list, from frame 1' : 'The inputs as a list', failure.case.inputs)}
${failure.otherWorlds.map((world) => inputList(`Other world: ${describeWorld(world)}`, world.inputs))}
</div>
${framePanel(failure, frames, first, last)}
<script type="application/json">${new Markup(formatJson(data))}</script>
</div>`;
}

function legend(failure: Failed, hasPlots: boolean): Markup {
  const { labels, saveFrames } = failure;
  const key = (name: string, text: string) =>
    markup`<span class="key-${name}">${prose(cut(text, 60))}</span>`;
  return markup`<span class="legend">
${hasPlots && [key('expected', labels.expected), key('actual', labels.actual)]}
${saveFrames.length > 0 && key('save', 'save')}${key('failing', describeFailingFrame(failure))}
</span>`;
}

function variablesTable({ variables = [], moreVariables = 0, labels, frame }: Failed): Content {
  if (variables.length === 0) return undefined;
  return markup`<div class="variables"><h4>The page's variables at frame ${frame}</h4>
${differenceTable('variable', labels, variables)}
${moreNote(moreVariables, 'variable')}</div>`;
}

/** The script puts another frame's template in place of the failing frame's view. */
function framePanel(
  failure: Failed,
  frames: ReturnType<typeof viewFrames>,
  first: number,
  last: number,
): Markup {
  const facts = listFacts(failure).map(([label, text]) => markup`<dt>${label}</dt><dd>${text}</dd>`);
  return markup`<div class="panel">
${variablesTable(failure)}
<div class="controls" hidden>
<input type="range" aria-label="Frame" autocomplete="off" min="${first}" max="${last}" value="${failure.frame}">
<button type="button" class="back">Go to frame ${failure.frame}</button>
</div>
<div class="view">${frames.find(({ frame }) => frame === failure.frame)?.view}</div>
${frames.map(({ view }) => markup`<template>${view}</template>`)}
${facts.length > 0 && markup`<h4 class="about">About frame ${failure.frame}</h4><dl>${facts}</dl>`}
</div>`;
}
