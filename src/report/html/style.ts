import { MARGIN_PX } from './script/scale.ts';

const LIGHT = `color-scheme: light;
  --page: #f5f5f2; --card: #fff; --inset: #f6f7f8; --line: #e1e3e6; --text: #1c2128; --muted: #545d69;
  --good: #136632; --bad: #a81527; --doubt: #7a5100; --save: #7d4fd6; --wash: #c92a3a0b;
  --expected: #1766c8; --actual: #ab4c00; --bar: #bfe3de; --sun: #f2a71b;`;

const DARK = `color-scheme: dark;
  --page: #0e1116; --card: #171b22; --inset: #1e232c; --line: #2c333e; --text: #e6e9ee; --muted: #9aa4b2;
  --good: #56d184; --bad: #ff7b85; --doubt: #e8b949; --save: #b796ff; --wash: #ff7b850e;
  --expected: #68aeff; --actual: #ffab5c; --bar: #25605a; --sun: #f7bd4a;`;

const BASE = `
:root { ${LIGHT} --mono: ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace; }
:root[data-theme=dark] { ${DARK} }
@media (prefers-color-scheme: dark) { :root:not([data-theme=light]) { ${DARK} } }
* { box-sizing: border-box; margin: 0; min-width: 0; }
[hidden] { display: none !important; }
body { max-width: 1240px; margin: auto; padding: 0 clamp(10px, 3vw, 32px) 40px; background: var(--page);
  color: var(--text); font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
ul { padding: 0; list-style: none; }
a { color: inherit; }
code, pre { font-family: var(--mono); font-size: 12.5px; }
p code, small code { font-size: .88em; }
button { flex: none; padding: 4px 12px; border: 1px solid var(--line); border-radius: 7px; background: var(--card);
  color: inherit; font: inherit; font-size: 13px; cursor: pointer; }
button:hover { border-color: var(--muted); }
:focus-visible { outline: 2px solid var(--expected); outline-offset: 2px; }
h4 { min-height: 22px; display: flex; flex-wrap: wrap; gap: 4px 8px; align-items: center; font-size: 14px; }
.muted, small, dt, summary { color: var(--muted); }
.expected { color: var(--expected); }
.actual { color: var(--actual); }
.match { --tone: var(--good); }
.diverged, .violated, .crashed { --tone: var(--bad); }
.inconclusive, .warned { --tone: var(--doubt); }
.skipped { --tone: var(--muted); }
.tag { padding: 1px 10px; border-radius: 12px; background: color-mix(in srgb, var(--tone) 11%, transparent);
  color: var(--tone); font-size: 12px; font-weight: 600; text-decoration: none; }
.tag.kind { --tone: var(--muted); }
.notice { padding: 8px 14px; border-left: 3px solid var(--sun); border-radius: 0 8px 8px 0;
  background: color-mix(in srgb, var(--sun) 13%, transparent); }
.pairs { width: 100%; border-collapse: collapse; font: 12.5px/1.5 var(--mono); }
.pairs th, .pairs td { padding: 6px 12px 6px 0; border-bottom: 1px solid var(--line); font-weight: 400;
  text-align: left; vertical-align: top; white-space: pre-wrap; }
.pairs:has(thead) { table-layout: fixed; }
.pairs thead th { padding-top: 0; color: var(--muted); font: 12px/1.5 system-ui, sans-serif; }
.pairs thead th:first-child { width: 31%; }
.pairs.inputs th { width: 0; white-space: nowrap; }
.pairs small { display: block; font: 11.5px system-ui, sans-serif; }
@media (max-width: 560px) {
  .pairs:has(th + th + th) tr { display: grid; grid-template-columns: 1fr 1fr; }
  .pairs:has(th + th + th) tbody th { grid-column: 1 / -1; padding-bottom: 0; border: 0; }
  .pairs:has(th + th + th) thead th:first-child { display: none; }
  .pairs td { padding-right: 6px; font-size: 11.5px; }
}`;

const OVERVIEW = `
.top { display: flex; flex-wrap: wrap; gap: 4px 14px; align-items: center; padding: 14px 0;
  border-bottom: 1px solid var(--line); }
h1 { display: flex; gap: 10px; align-items: center; font-size: 15px; }
h1::before { width: 12px; height: 12px; margin-left: 3px; border-radius: 50%; background: var(--sun); content: "";
  box-shadow: 0 0 0 3px color-mix(in srgb, var(--sun) 30%, transparent); }
.top p { flex: 1; }
@media (max-width: 560px) { .top p { flex-basis: 100%; order: 1; } .top button { margin-left: auto; } }
nav { display: flex; flex-wrap: wrap; gap: 8px; padding-top: 16px; }
nav section:has(ol, p) { width: 100%; padding: 10px 12px 8px; border: 1px solid var(--line); border-radius: 9px;
  background: var(--card); }
nav .tag { display: inline-block; padding: 3px 12px; font-size: 13px; }
nav ol, nav p { margin-top: 6px; padding: 0; list-style: none; }
nav li a { display: flex; flex-wrap: wrap; gap: 0 12px; align-items: baseline; padding: 4px; border-radius: 6px;
  text-decoration: none; }
nav li a:hover { background: var(--inset); }
nav li b { min-width: 7.5em; color: var(--tone); text-decoration: underline; }
nav li span { flex: 1 1 20em; }
nav li a > code { color: var(--muted); }
.simulation { display: grid; gap: 14px; padding-top: 22px; }
.simulation > header { display: flex; flex-wrap: wrap; gap: 2px 12px; align-items: center; }
h2 { font-size: 24px; line-height: 1.2; letter-spacing: -.01em; }
.checks { display: grid; gap: 8px; grid-template-columns: repeat(auto-fill, minmax(min(270px, 100%), 1fr)); }
.checks li { position: relative; display: flex; flex-wrap: wrap; gap: 0 10px; align-content: start;
  justify-content: space-between; padding: 8px 12px; border: 1px solid var(--line); border-radius: 9px;
  background: var(--card); }
.checks li:has(a) { border-color: color-mix(in srgb, var(--tone) 55%, transparent);
  background: color-mix(in srgb, var(--tone) 6%, var(--card)); }
.checks li.skipped { border-style: dashed; background: none; }
.unasked, .unasked summary { margin: 0; }
.unasked .checks { margin-top: 8px; }
.checks a { text-decoration: none; }
.checks a:hover { text-decoration: underline; }
.checks a::after { position: absolute; inset: 0; content: ""; }
.checks span { color: var(--tone); font-size: 13px; font-weight: 600; }
.checks small { width: 100%; font-size: 12px; }`;

const FAILURE = `
.failure, .reach { border: 1px solid var(--line); border-radius: 12px; background: var(--card); scroll-margin: 16px; }
.failure > *, .reach > * { padding: 16px clamp(12px, 2vw, 22px); }
.failure > * + *, .reach > * + * { border-top: 1px solid var(--line); }
.failure > header, .reach > header { display: flex; flex-wrap: wrap; gap: 2px 16px; align-items: baseline; }
.failure > .notice { border-radius: 0; }
h3 { font-size: 18px; }
h3 span { color: var(--tone); }
.finding, .viewer { display: grid; gap: 14px 32px; align-content: start; }
.finding > div, .panel, .view { display: grid; gap: 8px; align-content: start; }
.finding:not(:has(> div + div > *)) { display: block; }
.finding p code { padding: 1px 5px; border-radius: 5px; background: var(--inset); }
.lead { font-size: 16px; }
.message { color: var(--muted); white-space: pre-wrap; }
.source { overflow: hidden; border: 1px solid var(--line); border-radius: 8px; background: var(--inset); }
.source figcaption { padding: 5px 12px; color: var(--muted); font-size: 12px; }
.source b { color: var(--text); font-family: var(--mono); font-weight: 400; }
.source pre { overflow-x: auto; padding: 4px 0; border-top: 1px solid var(--line); outline-offset: -2px; }
.source code { display: grid; }
.source code > * { padding: 0 12px 0 7ch; text-indent: -7ch; white-space: pre-wrap; }
.source mark { background: color-mix(in srgb, var(--bad) 14%, transparent); color: inherit; }
.source i { display: inline-block; min-width: 7ch; padding-right: 2ch; text-indent: 0; color: var(--muted); font-style: normal;
  text-align: right; user-select: none; }
.command { display: flex; flex-wrap: wrap; gap: 8px 14px; align-items: end; padding-block: 12px; }
.command h4 { width: 8em; min-height: 30px; align-self: start; }
.command div { flex: 1 1 240px; }
.command p { padding: 4px 0 8px; }
.command a { color: var(--expected); font-weight: 600; }
.command code { display: block; padding: 6px 12px; border-radius: 7px; background: var(--inset);
  white-space: pre-wrap; }
@media (min-width: 920px) {
  .finding, .viewer { grid-template-columns: 1fr 1fr; }
}`;

const VIEWER = `
.legend { display: flex; flex-wrap: wrap; gap: 0 14px; margin-left: auto; color: var(--muted); font-size: 12px;
  font-weight: 400; }
.legend span::before { display: inline-block; margin-right: 6px; vertical-align: middle; content: ""; }
.key-expected::before { width: 16px; border-top: 3px solid var(--expected); }
.key-actual::before { width: 16px; border-top: 2px dashed var(--actual); }
.key-save::before { height: 13px; border-left: 2px dashed var(--save); }
.key-failing::before { height: 13px; border-left: 2px solid var(--bad); }
.timeline { display: grid; grid-template-columns: ${MARGIN_PX.left}px 1fr; margin: 10px ${MARGIN_PX.right}px 4px 0; }
.timeline li { overflow: hidden; padding-right: 6px; font: 12px/22px var(--mono); text-overflow: ellipsis;
  white-space: nowrap; }
.timeline.stacked ul { z-index: 1; grid-area: 1 / 2; pointer-events: none; }
.timeline.stacked li { height: 38px; padding: 3px 0 0; font-size: 11px; line-height: 14px; }
.timeline.stacked > svg { grid-area: 1 / 2; }
.timeline > svg { overflow: visible; }
.timeline text { fill: var(--muted); font: 11px system-ui, sans-serif; }
.timeline rect { fill: var(--inset); stroke: var(--card); }
.timeline .bar rect { fill: var(--bar); }
.timeline .bar text { fill: var(--text); }
.timeline .gap rect { fill: none; stroke: var(--line); stroke-width: 2; stroke-dasharray: 4 4; }
.timeline .tick, .timeline .gap text { text-anchor: middle; }
.timeline .save { stroke: var(--save); stroke-width: 2; stroke-dasharray: 3 3; }
.timeline .failing { stroke: var(--bad); stroke-width: 2; }
.timeline .playhead { stroke: var(--text); stroke-dasharray: 1 2; }
.plot { display: none; margin-top: 6px; }
.scripted .plot { display: block; }
.plot figcaption { display: flex; flex-wrap: wrap; gap: 0 14px; padding-right: ${MARGIN_PX.right}px;
  font: 12px/1.6 var(--mono); }
.plot b { margin-right: auto; }
/* Here the plots lie above the slider, so their captions must not change in height with their values. */
@media (max-width: 919.9px) { .plot figcaption > * { width: 40%; white-space: nowrap; } .plot figcaption b { width: 100%; white-space: normal; } }
@media (max-width: 560px) { .plot figcaption span { width: 100%; font-size: 11px; } }
.no-plot { margin-top: 6px; font-size: 13px; }
.canvas { overflow: hidden; }
.u-over { cursor: col-resize; touch-action: pan-y; }
details { margin-top: 6px; }
summary { width: fit-content; font-size: 13px; cursor: pointer; }
.panel .differences { margin-top: 6px; }
.status { color: var(--muted); font-weight: 400; }
.controls { display: flex; gap: 12px; align-items: center; }
.controls input { flex: 1; height: 28px; accent-color: var(--expected); }
.variables { display: grid; gap: 8px; margin-bottom: 10px; }
.about { margin-top: 10px; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: 2px 14px; font-size: 13px; }`;

const SCREENS = `
.screens { display: grid; gap: 8px; }
.images { display: grid; gap: 12px; grid-template-columns: repeat(auto-fit, minmax(min(260px, 100%), 1fr)); }
.images figure:only-child { max-width: 560px; }
.images figure:has(:checked) { grid-column: 1 / -1; max-width: none; }
.images figcaption { padding-bottom: 4px; font-size: 12px; }
.images label { position: relative; display: block; overflow: hidden; width: fit-content; border-radius: 8px;
  outline: 1px solid var(--line); cursor: zoom-in; }
.images label:has(:checked) { cursor: zoom-out; }
.images label:has(:focus-visible) { outline: 2px solid var(--expected); }
.images input { position: absolute; opacity: 0; }
.images img { display: block; max-width: 100%; background: #fff; }
.images svg { position: absolute; inset: 0; width: 100%; height: 100%; }
.images rect { fill: none; stroke: #ff0040; stroke-width: 1.5; stroke-dasharray: 4 3; vector-effect: non-scaling-stroke; }`;

const REACH = `
.reach-summary { display: grid; gap: 14px 32px; grid-template-columns: repeat(auto-fit, minmax(min(400px, 100%), 1fr)); }
.reach-summary ul + h4 { margin-top: 12px; }
.reach-summary li { padding-top: 2px; }
.reach-summary li > code { margin-right: 8px; }
.growth > div { padding: 10px 16px 0 40px; }
.growth svg { display: block; overflow: visible; }
.growth rect { fill: var(--inset); }
.growth path { fill: none; stroke: var(--good); stroke-width: 2; vector-effect: non-scaling-stroke; }
.growth .area { fill: color-mix(in srgb, var(--good) 14%, transparent); stroke: none; }
.growth text { fill: var(--muted); font: 11px system-ui, sans-serif; text-anchor: end; }
.growth .tick { text-anchor: middle; }
.files summary code { color: var(--text); }
.files .tag { white-space: nowrap; }
.files meter { width: 60px; margin: 0 4px 0 8px; }
.files .source { margin: 6px 0 10px; }
.files pre { border: 0; }
.files pre span { border-left: 3px solid transparent; }
.files pre .ran { border-color: color-mix(in srgb, var(--good) 55%, transparent); }
.files pre .never, .key-never::before { border-left: 3px solid var(--bad);
  background: color-mix(in srgb, var(--bad) 14%, transparent); }
.files pre .partly, .key-partly::before { border-left: 3px dotted var(--sun);
  background: color-mix(in srgb, var(--sun) 16%, transparent); }
.key-never::before, .key-partly::before { width: 12px; height: 13px; }
.skip::before, .legend .key-skip::before { color: var(--bad); content: "▶"; }
.files em { margin-left: 12px; text-indent: 0; font-family: system-ui, sans-serif; font-style: normal; user-select: none; }`;

export const STYLE = BASE + OVERVIEW + FAILURE + VIEWER + SCREENS + REACH;
