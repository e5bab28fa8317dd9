import type { Page } from '../../contract/page.ts';
import { Refusal } from '../../contract/refusal.ts';
import { infoOfPage, PAGE_FRAME_MS } from '../../contract/validate-page.ts';
import { CODE_GLOBALS, HITS, MARK_GLOBAL } from '../../protocol/counters.ts';
import { NOTHING_HELD } from '../../protocol/holding.ts';
import type { Loaded, LoadRequest } from '../../protocol/messages.ts';
import type { PageControls, PageSetup } from '../../protocol/page.ts';
import { IDLE, POSITION } from '../../protocol/position.ts';
import { CellWriter } from '../../state/cell-writer.ts';
import { Digester } from '../../state/digester.ts';
import { specialise } from '../../state/fast/specialise.ts';
import { Coverage } from '../coverage.ts';
import type { ExploredGame } from '../explore/driver.ts';
import { readFunctionTags } from '../function-texts.ts';
import { UNPATCHED } from '../player/loaded-game.ts';
import { Probes } from '../probes/probes.ts';
import { monotonicClock } from '../sources/clock-sources.ts';
import { Outside } from '../sources/outside.ts';
import { Painting } from './canvas/painting.ts';
import { PageSimulation } from './page-simulation.ts';
import { define, type GameWindow, nextTurn } from './page-window.ts';
import type { WorldServices } from './page-world.ts';
import { Shortcuts } from './shortcuts.ts';

/** Many games set their listeners up in their first frames. */
const FRAMES_BEFORE_CONTROLS = 10;

/** These last as long as the tab. */
const shortcuts = new Shortcuts();
const painting = new Painting(shortcuts);
const accelerator = specialise(new CellWriter());

/** What a sandbox needs of its tab. */
export interface Tab extends Pick<WorldServices, 'heartbeat' | 'warn'> {
  readonly position: Int32Array;
}

/**
 * Plays a page with one set of sources held or watched. It patches each world's window and never its own, so another
 * sandbox can follow it in the same tab, and is then as good as a fresh process.
 */
export class PageSandbox {
  readonly game: ExploredGame;
  readonly coverage: Coverage;
  readonly loaded: Extract<Loaded, { info: unknown }>;
  private readonly page: PageSimulation;

  constructor(definition: Page<unknown>, request: LoadRequest & { page: PageSetup }, tab: Tab) {
    const { probes: sets, holding = NOTHING_HELD, experiment = {}, page: setup } = request;
    const { position, heartbeat, warn } = tab;
    const info = infoOfPage(definition);
    const probes = sets && new Probes(sets, position, experiment);
    const time = {
      nowMs: () => this.page.nowMs(),
      dateShiftMs: () => this.page.dateShiftMs,
      steps: () => this.page.steps(),
    };
    const outside = new Outside(position, nextTurn, holding, probes, time);
    this.coverage = new Coverage(new Uint8Array(new ArrayBuffer(setup.blocks)));
    const patch = (window: GameWindow) => {
      outside.patchRealm(window);
      readFunctionTags(window);
      const none: never[] = [];
      define(window, { [HITS]: Reflect.get(window, CODE_GLOBALS.blocks) ?? this.coverage.hits });
      if (!(MARK_GLOBAL in window)) define(window, { [MARK_GLOBAL]: () => none });
    };
    const { observe } = definition;
    const services: WorldServices = {
      ...{ painting, shortcuts, heartbeat, warn, patch },
      recordsPicture: !observe,
      survivesThrows: holding.throws === true,
      usesWebGL: () => painting.hasWebGL,
      withHeldDraw: (number, draw) => outside.holds.withDraw(number, draw),
      turnOf: (name) => outside.asyncOrder.takeTurn(name),
      readClockMs: (name) => outside.reader.read(monotonicClock(name)),
    };
    this.page = new PageSimulation(definition, setup, services, position);
    probes?.imported();
    this.loaded = { info };
    this.game = {
      ...{ simulation: this.page.simulation, page: this.page, position, heartbeat, probes },
      // Each world has classes of its own, for which code would be generated again and again.
      digester: new Digester({ ignore: info.ignore, ...(!observe && { accelerator }) }),
      saveDigester: new Digester(),
      // Beside a page's own cost, looking for them is cheap.
      makesSymbols: observe !== undefined,
      runtime: {
        ...UNPATCHED,
        beginRun: (...start) => outside.beginRun(...start),
        setConditions: (conditions) => outside.setConditions(conditions),
        countAmbientReads: () => outside.log.ambientReads,
        takeReads: () => outside.takeReads(),
      },
      hits: this.coverage.hits,
      nowMs: () => performance.timeOrigin + performance.now(),
      isShortOfMemory: () => false,
    };
  }

  /** Nothing if the page throws before it has a document. The search reports a throw, with its line. */
  async findControls(frames = FRAMES_BEFORE_CONTROLS): Promise<PageControls | undefined> {
    const { page, game } = this;
    try {
      await game.simulation.create({ level: this.loaded.info.levels?.[0] ?? 'default', seed: 0 });
      for (let frame = 0; frame < frames; frame++) await page.display(PAGE_FRAME_MS);
    } catch (error) {
      if (error instanceof Refusal) throw error;
    }
    const controls = page.world.document?.listeners.describe();
    game.position[POSITION.hook] = IDLE;
    page.close();
    return shortcuts.takeSpoilt() ? this.findControls(frames) : controls;
  }

  close(): void {
    this.page.close();
  }
}
