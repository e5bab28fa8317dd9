import type { CaseStart } from '../../contract/case.ts';
import type { Page, PageInput, PagePicture, PageWindow } from '../../contract/page.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { Simulation, Start } from '../../contract/simulation.ts';
import { type Task, tasksOf } from '../../contract/tape.ts';
import { PAGE_FRAME_MS, sharedWithSimulation, VIEWPORT } from '../../contract/validate-page.ts';
import type { PageNotes, PageSetup, WindowSettings } from '../../protocol/page.ts';
import { POSITION } from '../../protocol/position.ts';
import type { Script } from '../../protocol/script.ts';
import { snapshot } from '../../state/snapshot.ts';
import type { PageHooks } from '../player/loaded-game.ts';
import { gameStack } from '../probes/stack.ts';
import { PageWorld, type WorldServices } from './page-world.ts';
import { takeScreen } from './screens.ts';
import { ShownPlay } from './showing.ts';

/** A minute of the page's time. */
const MOST_FRAMES_UNTIL_READY = 3600;

/** A person who watches a recording waits no longer for a player who did nothing. */
const LONGEST_SHOWN_MS = 2000;

/** More than an explorer keeps. */
const MOST_SAVES = 4000;

/** Players pass this around as the world. A tab has one page at a time, and nothing may look through all of it. */
const WORLD = Object.freeze({});

/** A game computes with its timestamp within its first few frames, and on few lines. */
const MOST_TIMESTAMP_READS = 50;

/** In CSS pixels. */
const LARGEST_WINDOW = 8192;

/** A recording's `local` may hold anything else too. */
function windowOf({ viewport = VIEWPORT }: Page<unknown>, local: unknown): WindowSettings {
  const given = Object.entries(Object(local)).filter(
    ([, value]) => typeof value === 'number' && value > 0 && value <= LARGEST_WINDOW,
  );
  return { ...viewport, pixelRatio: 1, ...Object.fromEntries(given) };
}

const noNotes = () => ({
  screens: [] as PageNotes['screens'][number][],
  variables: [] as PageNotes['variables'][number][],
  timestampReads: [] as PageNotes['timestampReads'][number][],
  mismatch: undefined as PageNotes['mismatch'],
});

/** Makes a page a simulation: a world is a load of it, and a step is an input's events and one frame of its time. */
export class PageSimulation implements PageHooks {
  readonly simulation: Simulation;
  dateShiftMs = 0;
  stampShiftMs = 0;
  private readonly page: Page<unknown>;
  private readonly setup: PageSetup;
  private readonly services: WorldServices;
  private readonly position: Int32Array;
  private latest: PageWorld | undefined;
  private isReady = false;
  private script: Script | undefined;
  private showing: ShownPlay | undefined;
  private notes = noNotes();
  /** What each save cannot hold of its frame, the oldest first. */
  private readonly atSave = new Map<
    unknown,
    { input: PageInput; picture: PagePicture | undefined; fractionMs: number; restoreDevices(): void }
  >();

  constructor(page: Page<unknown>, setup: PageSetup, services: WorldServices, position: Int32Array) {
    this.page = page;
    this.setup = setup;
    this.services = services;
    this.position = position;
    this.simulation = {
      ...sharedWithSimulation(page),
      stepMs: PAGE_FRAME_MS,
      create: (start) => this.create(start),
      step: (_, input) => this.step(input as PageInput),
      observe: () => (page.observe ? page.observe(this.window) : this.world.picture),
      dispose: () => this.dispose(),
      properties: Object.fromEntries(
        Object.entries(page.properties ?? {}).map(([name, ask]) => [name, () => ask(this.window)]),
      ),
      ...(page.save && { save: () => this.save(), loadInto: (_, saved) => this.loadInto(saved) }),
    };
  }

  get world(): PageWorld {
    return this.latest as PageWorld;
  }

  private get window(): PageWindow {
    return this.world.window as PageWindow;
  }

  private get frame(): number {
    return this.position[POSITION.frame] as number;
  }

  /** The page's own time. */
  nowMs(): number {
    return this.latest?.scheduler.nowMs ?? 0;
  }

  steps(): number | undefined {
    const steps = this.isReady ? this.page.steps?.(this.window) : undefined;
    if (this.isReady && this.page.steps && !Number.isInteger(steps))
      throw new Refusal(`\`steps\` gave ${String(steps)}; it must give the number of fixed steps so far`);
    return steps;
  }

  private async waitUntilReady(): Promise<void> {
    for (let frames = 0; this.page.ready && !this.page.ready(this.window); frames++) {
      if (frames === MOST_FRAMES_UNTIL_READY)
        throw new Refusal(
          "`ready` did not hold within a minute of the page's time, in which it gets no input",
        );
      this.services.heartbeat();
      await this.world.display(PAGE_FRAME_MS);
    }
  }

  get hasGivenStamp(): boolean {
    return this.world.scheduler.hasGivenStamp;
  }

  get isHealing(): boolean {
    return this.latest?.network.isHealing === true;
  }

  hasUsualSize(local: unknown): boolean {
    const [usual, { width, height }] = [windowOf(this.page, {}), windowOf(this.page, local)];
    return width === usual.width && height === usual.height;
  }

  variables(): unknown {
    return this.page.observe ? undefined : this.world.document.variables.copy();
  }

  /** To find who computes with a timestamp, the page is given an object that notes who asks for its number. */
  private stamp(nowMs: number): unknown {
    const { timestampReads } = this.notes;
    if (!this.script?.findsTimestampReads) return nowMs + this.stampShiftMs;
    return {
      valueOf() {
        if (timestampReads.length < MOST_TIMESTAMP_READS) timestampReads.push(gameStack());
        return nowMs;
      },
    };
  }

  /** Only a golden replay's digests outlast a release. */
  private get isFormat2(): boolean {
    return (
      this.script?.ignoresDone === true && (this.script.case.version ?? this.script.case.tape) === undefined
    );
  }

  private async create({ level, seed, local, tape }: Start & Pick<CaseStart, 'tape'>): Promise<object> {
    this.close();
    this.showing?.beforeLoad();
    this.latest = new PageWorld(this.services);
    this.latest.scheduler.stamp = (nowMs) => this.stamp(nowMs);
    await this.latest.load(this.setup, {
      settings: windowOf(this.page, local),
      isFormat2: this.isFormat2,
      setup: (window) => tape?.isSetUp !== false && this.page.setup?.(window as PageWindow, { level, seed }),
      tape,
    });
    for (const tasks of tape?.lead ?? []) {
      this.services.heartbeat();
      await this.playTasks(tasks);
    }
    await this.waitUntilReady();
    this.isReady = true;
    await this.noteFrame();
    return WORLD;
  }

  private pauseIfDue(): void {
    if (this.position[POSITION.aside] !== 1) this.showing?.pauseIfDue(this.frame);
  }

  press(input: unknown): Promise<void> {
    if (typeof input !== 'object' || input === null)
      throw new Refusal(`${JSON.stringify(input)} is no input of a page`);
    this.pauseIfDue();
    return this.world.press(input as PageInput);
  }

  async display(elapsedMs: number): Promise<void> {
    this.pauseIfDue();
    if (this.showing) await this.showing.keepPace(elapsedMs);
    await this.world.display(elapsedMs);
  }

  private async playTasks(tasks: readonly Task[]): Promise<void> {
    this.pauseIfDue();
    await this.showing?.keepPace(
      Math.min(
        LONGEST_SHOWN_MS,
        tasks.reduce((sum, { after }) => sum + after / 1000, 0),
      ),
    );
    await this.world.playTasks(tasks);
    const what = this.world.tape?.mismatch;
    if (what) this.notes.mismatch ??= { frame: this.frame, what };
  }

  private async step(input: PageInput): Promise<void> {
    const tasks = tasksOf(input);
    if (tasks) await this.playTasks(tasks);
    else {
      if (input !== this.world.input) await this.press(input);
      await this.display(PAGE_FRAME_MS);
    }
    if (this.script?.screens || this.script?.keep) await this.noteFrame();
  }

  async noteFrame(): Promise<void> {
    const { frame, notes, world } = this;
    const { screens, keep } = this.script ?? {};
    if (this.position[POSITION.aside] === 1) return;
    if (keep && frame >= keep.from && frame <= keep.to && !this.page.observe)
      notes.variables.push({ frame, state: snapshot(world.document.variables.copy()) });
    if (!screens?.frames.includes(frame)) return;
    const png = await takeScreen(world, screens.of, this.isFormat2);
    notes.screens = [
      ...notes.screens.filter((screen) => screen.frame !== frame),
      ...(png ? [{ frame, png }] : []),
    ];
  }

  private async save(): Promise<unknown> {
    const { atSave, world } = this;
    const saved = await this.page.save?.(this.window);
    const restorers = [world.document.devices.remember(), world.tape?.remember()];
    atSave.delete(saved);
    atSave.set(saved, {
      input: world.input,
      picture: world.picture,
      restoreDevices() {
        for (const restore of restorers) restore?.();
      },
      fractionMs: (this.nowMs() + this.dateShiftMs) % 1,
    });
    if (atSave.size > MOST_SAVES) atSave.delete(atSave.keys().next().value);
    return saved;
  }

  /** The keys go back to how they were, so that the game need not save its own table of them. Time goes on. */
  private async loadInto(saved: unknown): Promise<void> {
    const { input = {}, picture, fractionMs = 0, restoreDevices } = this.atSave.get(saved) ?? {};
    await this.world.press(input, false);
    restoreDevices?.();
    await this.page.loadInto?.(this.window, saved);
    // The element with the focus may only now be shown again.
    restoreDevices?.();
    this.world.document.takePicture();
    this.world.picture = picture;
    this.dateShiftMs += fractionMs - ((this.nowMs() + this.dateShiftMs) % 1);
  }

  private async dispose(): Promise<void> {
    try {
      await this.latest?.rethrowRejection();
    } finally {
      if (!this.showing) this.close();
    }
  }

  close(): void {
    this.latest?.close();
    this.latest = undefined;
    this.isReady = false;
    this.dateShiftMs = this.stampShiftMs = 0;
  }

  begin(script: Script): void {
    this.script = script;
    this.atSave.clear();
    this.notes = noNotes();
    this.showing = script.showing && new ShownPlay(script.showing, script.mode);
    this.services.painting.keepsPicture = Boolean(script.screens ?? script.showing);
  }

  end(): PageNotes | 'play again' {
    this.script = undefined;
    return this.services.shortcuts.takeSpoilt() ? 'play again' : this.notes;
  }

  guide(state: unknown): unknown {
    if (this.page.observe) return state;
    const { text, draws } = state as PagePicture;
    return { ...this.world.document.variables.read(), text, draws };
  }
}
