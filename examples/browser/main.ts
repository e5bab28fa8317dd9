// First, so that it sees all that the page does.
import 'helio-verify/recorder';
import { GlimmerIsle, ISLE_KERNEL } from 'helio-verify/isle';
import { FixedStepLoop } from 'helio-verify/kernel';
import { createRecorder } from 'helio-verify/trace';
import { CanvasRhi } from './canvas-rhi.ts';
import { watchKeyboard } from './keyboard.ts';

const element = (id: string) => document.getElementById(id) as HTMLElement;

const isle = new GlimmerIsle();
const loop = new FixedStepLoop(ISLE_KERNEL);
const rhi = new CanvasRhi(element('isle') as HTMLCanvasElement);
const readInput = watchKeyboard();
// The same name, level and state as in fixtures/isle/glimmer-isle.sim.ts, which replays the recording.
const recorder = createRecorder({
  simulation: 'glimmer-isle',
  level: 'glimmer-isle',
  seed: 0,
  state: isle.observe(),
});

let walked = 0;

function step(): void {
  const before = isle.observe();
  const input = readInput();
  recorder.beforeStep(input);
  isle.step(input);
  const after = isle.observe();
  recorder.afterStep(after);
  walked += Math.abs(after.x - before.x) + Math.abs(after.z - before.z);
}

let lastMs: number | undefined;

function displayFrame(nowMs: number): void {
  const { steps } = loop.advance((nowMs - (lastMs ?? nowMs)) / 1000);
  lastMs = nowMs;
  for (let done = 0; done < steps; done++) step();
  isle.render(rhi);
  element('score').textContent = `${Math.floor(walked)}`;
  element('frame').textContent = `${recorder.frame}`;
  element('digest').textContent = `${recorder.digest(recorder.frame)}`;
  requestAnimationFrame(displayFrame);
}

element('submit').addEventListener('click', async () => {
  const body = helioRecorder.text();
  element('answer').textContent = 'Checking…';
  const response = await fetch(`scores?claimed=${Math.floor(walked)}`, { method: 'POST', body });
  element('answer').textContent = await response.json();
});

element('save').addEventListener('click', () => {
  const link = document.createElement('a');
  link.href = URL.createObjectURL(new Blob([recorder.text()], { type: 'application/json' }));
  link.download = 'glimmer-isle.replay.json';
  link.click();
  // Not at once: some browsers start the download only after this handler has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
});

requestAnimationFrame(displayFrame);
