import { readFileSync } from 'node:fs';
import { getOrInsert } from '../../contract/get-or-insert.ts';
import { Refusal } from '../../contract/refusal.ts';
import type { SimulationInfo } from '../../contract/validate.ts';
import type { ExplorerProcess } from '../../protocol/exploration.ts';
import { AS_PLAYED, forExploring, type Holding, NOTHING_HELD, withSpans } from '../../protocol/holding.ts';
import type { Loaded } from '../../protocol/messages.ts';
import type { PageControls } from '../../protocol/page.ts';
import { type Build, buildFor, type Place } from '../../protocol/places.ts';
import type { Runner, Sampler } from '../../protocol/runner.ts';
import type { ProbeSet } from '../../protocol/source-kinds.ts';
import { type MissingCode, type RunnerFactory, Unavailable } from '../../verify/context.ts';
import { pageSampler } from '../../verify/generate/page-inputs.ts';
import type { CodeMap } from '../../verify/reach/code-map.ts';
import type { RunnerTraits } from '../../verify/traits.ts';
import { findEngine } from '../engines/find.ts';
import { Connection, Lost, type Receiver } from '../process/connection.ts';
import type { FactoryOptions } from '../runners/factory.ts';
import { confirmLocale } from '../runners/locales.ts';
import { exploreIn } from '../runners/remote-explorer.ts';
import { type Channel, RemoteRunner } from '../runners/remote-runner.ts';
import { PAGE_TRAITS } from '../runners/traits.ts';
import { Chromium } from './chromium.ts';
import { chooseControls } from './controls.ts';
import { openSite } from './open-site.ts';
import { PageLines } from './page-lines.ts';
import type { Serving, Site } from './site.ts';
import { TabGroup } from './tab-group.ts';
import { TabPool } from './tab-pool.ts';
import { openChromiumTab, openFirefoxTab } from './tabs.ts';

/** Runs a page in tabs of Chromium, and for `engines` in Firefox. */
export class PageRunnerFactory implements RunnerFactory {
  readonly traits: RunnerTraits;
  readonly info: SimulationInfo;
  /** These four are known once `start` has succeeded. */
  lines!: PageLines;
  sampler!: Sampler;
  samplingRunner!: RemoteRunner;
  code: CodeMap | undefined;
  private readonly file: string;
  private readonly definitionBundle: string | undefined;
  private readonly options: FactoryOptions;
  private readonly pool = new TabPool();
  private readonly runners = new Set<RemoteRunner>();
  private readonly labels = new Map<string, string>();
  /** For the `build` check, by their places. */
  private readonly builtSites = new Map<string, Promise<Site>>();
  private readonly closing = new AbortController();
  private readonly abort = () => void this.close();
  private chromium: Promise<Chromium> | undefined;
  private shown: FactoryOptions['shown'];
  private site!: Site;
  private path!: string;
  private hangsEarly = false;

  /** `file` is the page itself, or the module that defines it. That one comes with its bundle. */
  constructor(
    file: string,
    info: SimulationInfo,
    definitionBundle: string | undefined,
    options: FactoryOptions,
  ) {
    this.file = file;
    this.info = info;
    this.traits = { ...PAGE_TRAITS, takesSeeds: info.page?.hasSetup === true };
    this.definitionBundle = definitionBundle;
    this.options = options;
    options.signal?.addEventListener('abort', this.abort);
  }

  private async findBrowser(name: string): Promise<string> {
    if (name !== 'chromium' && name !== 'firefox')
      throw new Unavailable(`a page needs a browser, which ${name} is not: use firefox`);
    const status = await findEngine(name);
    if (!status.found) throw new Unavailable(`a page needs ${name}, which was not found: ${status.howToGet}`);
    this.labels.set(name, status.engine.label);
    return status.path as string;
  }

  private startChromium(shown: FactoryOptions['shown']): void {
    this.shown = shown;
    this.chromium = this.findBrowser('chromium').then((path) =>
      Chromium.start(path, shown ? 'shown' : 'unseen'),
    );
    this.chromium.catch(() => {});
  }

  /** Loads the page once as it is, and unseen, to see which scripts it has and what it listens for. */
  async start(): Promise<undefined> {
    const { file, info, definitionBundle, options, closing } = this;
    this.startChromium(undefined);
    const page = info.page as NonNullable<SimulationInfo['page']>;
    const { site, path } = await openSite(file, page, options.hangMs, closing.signal);
    Object.assign(this, { site, path, lines: new PageLines(file, site, definitionBundle) });
    site.definition = definitionBundle && readFileSync(definitionBundle, 'utf8');
    await this.chromium;
    const controls = await this.findControls();
    if (options.shown) {
      await (await this.chromium)?.stop();
      closing.signal.throwIfAborted();
      this.startChromium(options.shown);
    }
    this.sampler = pageSampler(chooseControls(page, controls, site), info.levels);
    this.code = options.counts ? site.codeMap('counted') : undefined;
    // A person would see its window.
    this.samplingRunner = this.launch(undefined, undefined, NOTHING_HELD, 'counted', !options.shown);
  }

  private async findControls(): Promise<PageControls | undefined> {
    const runner = this.launch(undefined, undefined, AS_PLAYED, 'plain');
    try {
      return await runner.ask<PageControls | undefined>({ type: 'controls' });
    } catch (error) {
      // The search meets the same hang, and reports it.
      if (!(error instanceof Lost)) throw error;
      this.hangsEarly = true;
      return undefined;
    } finally {
      await runner.close();
      await this.pool.drain();
    }
  }

  get warnings(): string[] {
    return this.site.warnings;
  }

  get missing(): MissingCode {
    return { scripts: this.site.missingScripts, packages: [...this.site.uninstalled].sort() };
  }

  private async buildSite(build: Build): Promise<Site> {
    const { file, info, options, closing } = this;
    const page = info.page as NonNullable<SimulationInfo['page']>;
    const { site } = await openSite(file, page, options.hangMs, closing.signal, build);
    site.definition = this.site.definition;
    site.findScripts(this.site.scriptPaths);
    return site;
  }

  private async siteFor(place: Place | undefined): Promise<Site> {
    const build = buildFor(place);
    return build
      ? getOrInsert(this.builtSites, JSON.stringify(place), () => this.buildSite(build))
      : this.site;
  }

  private async connect(place: Place | undefined, serving: Serving): Promise<Channel> {
    const { options } = this;
    const site = await this.siteFor(place);
    const engine = place?.kind === 'engine' ? place.engine : 'chromium';
    const locale = place?.kind === 'locale' ? place : undefined;
    const firefox = engine !== 'chromium' && (await this.findBrowser(engine));
    if (firefox && this.site.installedFiles.size > 0)
      throw new Unavailable("only Chromium is given a CDN's files; copy them into the page's folder");
    const chromium = await (this.chromium as Promise<Chromium>);
    const open = (receive: Receiver) =>
      firefox
        ? openFirefoxTab(firefox, site, serving, receive)
        : openChromiumTab(chromium, site, { serving, locale, ...this.shown }, receive);
    const hangMs = this.shown ? undefined : options.hangMs;
    return this.pool.take(
      JSON.stringify([engine, locale, serving, buildFor(place)]),
      () => new Connection(open, this.labels.get(engine), hangMs),
    );
  }

  private launch(
    place: Place | undefined,
    probes: readonly ProbeSet[] | undefined,
    held: Holding,
    serving: Serving,
    startsNow = true,
  ): RemoteRunner {
    this.options.signal?.throwIfAborted();
    const { path, lines, definitionBundle } = this;
    const load = async (channel: Channel) => {
      const site = await this.siteFor(place);
      const blocks = serving === 'counted' ? (site.codeMap(serving)?.blocks.length ?? 0) : 0;
      const page = {
        path,
        markup: site.markupToWrite(path, serving),
        hasDefinition: definitionBundle !== undefined,
        blocks,
        hangsEarly: this.hangsEarly,
      };
      const holding = withSpans(held, (line) => lines.spansInTab(line, serving));
      const loaded = await channel.ask<Loaded>({ type: 'load', probes, holding, page }).catch((error) => {
        if (error instanceof Refusal || !(error instanceof Lost)) throw error;
        throw new Unavailable(`the page could not be opened: ${error.message}`);
      });
      if (place?.kind === 'locale') await confirmLocale(place, channel);
      return loaded;
    };
    const runner: RemoteRunner = new RemoteRunner({ connect: () => this.connect(place, serving), load }, () =>
      this.runners.delete(runner),
    );
    this.runners.add(runner);
    if (startsNow) runner.load().catch(() => {});
    return runner;
  }

  private openTab(place: Place | undefined, probes: readonly ProbeSet[] | undefined, holding: Holding) {
    // A person steps through the code as it was written, unless lines have to be held in it.
    const isPlain = this.options.shown && !holding.sources.some(({ at }) => at);
    return this.launch(
      place,
      probes,
      holding,
      probes?.includes('code') ? 'probed' : isPlain ? 'plain' : 'counted',
    );
  }

  open(place?: Place, probes?: readonly ProbeSet[], holding: Holding = NOTHING_HELD): Runner {
    const open = () => this.openTab(place, probes, holding);
    // Another tab would be another window for a person, and for Firefox another browser.
    return this.options.shown || place?.kind === 'engine' ? open() : new TabGroup(open);
  }

  openExplorer(holding: Holding = NOTHING_HELD): ExplorerProcess {
    return exploreIn(this.openTab(undefined, undefined, forExploring(holding)));
  }

  async probedCode(_?: Holding, place?: Place): Promise<CodeMap | undefined> {
    return (await this.siteFor(place)).codeMap('probed');
  }

  engineLabel(engine = 'chromium'): string {
    return this.labels.get(engine) ?? engine;
  }

  async close(): Promise<void> {
    const { signal } = this.options;
    signal?.removeEventListener('abort', this.abort);
    const reason = signal?.aborted ? signal.reason : undefined;
    this.closing.abort(reason);
    const closed = [this.pool.close(), ...Array.from(this.runners, (runner) => runner.close(reason))];
    await (await this.chromium?.catch(() => undefined))?.stop();
    await Promise.all(closed);
  }
}
