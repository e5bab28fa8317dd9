import { type Case, type Json, sameJson } from '../../contract/case.ts';
import { Malformed } from '../../contract/refusal.ts';
import { PLAY_HOOKS } from '../../contract/validate.ts';
import { USUAL_FRAMES } from '../../options/tables.ts';
import type { Find } from '../../protocol/exploration.ts';
import { Random } from '../../protocol/random.ts';
import type { NamedCase, Sampler, Samples } from '../../protocol/runner.ts';
import type { Context } from '../context.ts';
import type { SearchSettings } from '../settings.ts';
import type { CaseDraw, DrawSettings, InputDomain } from './case-draw.ts';
import { generatePlay, samplesOf } from './inputs.ts';
import { chooseOtherWorlds, playedStream } from './other-moves.ts';
import { type PreparedCase, Preparer } from './preparer.ts';

export interface CaseSettings
  extends Pick<SearchSettings, 'seed' | 'frames' | 'level' | 'from' | 'peerLocal'> {
  /** No other world will be asked for, so none is prepared. */
  readonly alone?: boolean;
}

const CASES_PER_SAMPLE = 8;
/** Adopted cases are numbered as late visits to a level, which are spared what checks do once for each. */
const ADOPTED_VISIT = 1000;
const DOMAIN_INPUTS = 9;
/** Seed the choice of a case's player and of the others. No check has these streams. */
const LOCAL_STREAMS = { own: 1000, others: 1001 };

/** Generators break on these, and `seed || Date.now()` on the first. */
export const EDGE_SEEDS = [0, 1, 2 ** 31, 2 ** 32 - 1];

function drawSeed(random: Random): number {
  return random.chance(0.1) ? random.pick(EDGE_SEEDS) : random.uint32();
}

function otherLocals(locals: readonly Json[], own: Json | undefined, random: Random): Json[] {
  const others = new Map(
    locals.filter((one) => !sameJson(one, own)).map((one) => [JSON.stringify(one), one]),
  );
  const ranked = Array.from(others.values(), (local) => ({ local, rank: random.uint32() }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ local }) => local);
}

/** The cases of a search. Case n depends on the search's seed and on n alone. */
export class Cases {
  private readonly sampler: Sampler;
  private readonly settings: CaseSettings;
  private readonly idle: Json;
  private readonly first: Samples;
  /** They are the first cases. */
  readonly examples: readonly NamedCase[];
  private readonly context: Context | undefined;
  private readonly preparers: Preparer[] = [];
  private latest: { block: number; samples: Promise<Samples> } | undefined;

  private constructor(
    sampler: Sampler,
    settings: CaseSettings,
    idle: Json,
    first: Samples,
    examples: readonly NamedCase[],
    context?: Context,
  ) {
    this.examples = examples;
    this.context = context;
    this.sampler = sampler;
    this.settings = settings;
    this.idle = first.inputs.find((input) => sameJson(input, idle)) ?? idle;
    this.first = first;
  }

  /** With a `context`, cases are prepared if its simulation has hooks for that. Then `close` has to be called. */
  static async open(sampler: Sampler, settings: CaseSettings, context?: Context): Promise<Cases> {
    const first = await sampler.sample(new Random(settings.seed, 0).uint32() | 0);
    const { hooks = [], hasOnlyExamples } = context?.info ?? {};
    const all =
      hooks.includes('examples') && (!settings.from || hasOnlyExamples) ? await sampler.examples() : [];
    const examples = all.filter(
      (one) => !settings.from && (settings.level ?? one.case.level) === one.case.level,
    );
    if (!hasOnlyExamples) return new Cases(sampler, settings, await sampler.idle(), first, examples, context);
    if (examples.length === 0 && !settings.from) {
      const which = settings.level === undefined ? '' : ` of the level ${JSON.stringify(settings.level)}`;
      throw new Malformed(
        `\`examples\` has no match${which}, and with no \`input\` there is nothing else to play`,
      );
    }
    const { inputs, idle } = samplesOf([
      ...all.map((one) => one.case),
      ...(settings.from ? [settings.from] : []),
    ]);
    return new Cases(sampler, settings, idle, { ...first, inputs, exhaustive: true }, examples, context);
  }

  private has(hook: string): boolean {
    return this.context?.info.hooks.includes(hook) === true;
  }

  private get hasOnlyExamples(): boolean {
    return this.context?.info.hasOnlyExamples === true;
  }

  private preparer(lane = 0): Preparer {
    this.preparers[lane] ??= new Preparer(this.context as Context);
    return this.preparers[lane];
  }

  private samples(index: number): Promise<Samples> | Samples {
    const block = Math.floor(index / CASES_PER_SAMPLE);
    if (block === 0 || this.first.exhaustive) return this.first;
    if (this.latest?.block !== block) {
      this.latest = {
        block,
        samples: this.sampler.sample(new Random(this.settings.seed, block).uint32() | 0),
      };
    }
    return this.latest.samples;
  }

  /** Nothing if they are generated. */
  get listedLevels(): readonly string[] | undefined {
    return this.first.listsLevels ? this.first.levels : undefined;
  }

  /** The levels that take turns. None if they are generated, or if one was asked for. */
  get levels(): readonly string[] {
    const { level, from } = this.settings;
    return level === undefined && !from && !this.hasOnlyExamples && this.first.listsLevels
      ? this.first.levels
      : [];
  }

  /** The examples come first. With nothing else to play, they come again and again. */
  async draw(index: number, how: DrawSettings = {}): Promise<CaseDraw> {
    const { examples, settings } = this;
    const example = this.hasOnlyExamples ? index % examples.length : index;
    const given = examples[example]?.case;
    if (!given) return this.drawOf(index - examples.length, how, settings.from);
    const visit = Math.floor(index / examples.length);
    return { ...(await this.drawOf(index, how, given)), visit, rotation: example + visit, example };
  }

  /** The `number`th case that was not generated. It is prepared as a generated one is, so it may come back shorter. */
  async adopt(find: Find, number: number, how: DrawSettings = {}): Promise<CaseDraw> {
    const draw = await this.drawOf(ADOPTED_VISIT * Math.max(1, this.levels.length) + number, how, find.case);
    return { ...draw, find };
  }

  /** Samples of `input`, other ones for each `block` as long as that can bring anything new. */
  async inputSamples(block: number | undefined): Promise<readonly Json[]> {
    if (block === undefined || (block > 0 && this.first.exhaustive)) return [];
    return (await this.samples(block * CASES_PER_SAMPLE)).inputs;
  }

  /** All that are listed, or `sampled` of those that are generated. */
  levelsToExplore(sampled: number): readonly string[] {
    const only = this.settings.from?.level ?? this.settings.level;
    if (only !== undefined) return [only];
    return [...new Set(this.first.levels)].slice(0, this.first.listsLevels ? Infinity : sampled);
  }

  private async drawOf(
    index: number,
    { frames: wanted, maxFrames = Infinity, seed: caseSeed, lane, time, cost }: DrawSettings,
    given: Case | undefined,
  ): Promise<CaseDraw> {
    const { seed, level, alone, peerLocal } = this.settings;
    const turns = Math.max(1, this.levels.length);
    const visit = Math.floor(index / turns);
    const rotation = visit + (index % turns);
    const frames = Math.min(
      maxFrames,
      this.settings.frames ?? wanted ?? USUAL_FRAMES * (rotation % 10 === 9 ? 4 : 1),
    );
    const { inputs, levels, locals = [] } = await this.samples(given === this.settings.from ? index : 0);
    const choices = { inputs, idle: this.idle };
    const levelAt = (offset: number) => levels[(index + offset) % levels.length] as string;
    const ownLevel = given?.level ?? level ?? levelAt(0);
    const otherLevel = (count: number) => ((index + count) % 2 === 1 ? levelAt(1) : ownLevel);
    const { local = given ? locals[0] : new Random(seed, index, LOCAL_STREAMS.own).pick(locals) } =
      given ?? {};
    const player = local !== undefined && { local };
    const drawStart = (random: Random) => ({
      level: ownLevel,
      seed: caseSeed ?? drawSeed(random),
      ...player,
    });
    const draw: CaseDraw = {
      index,
      visit,
      rotation,
      case() {
        const random = new Random(seed, index);
        if (given) return player ? { ...given, ...player } : given;
        return { ...drawStart(random), inputs: generatePlay(choices, frames, random) };
      },
      otherLocals: () => [
        ...(peerLocal === undefined || sameJson(peerLocal, local) ? [] : [peerLocal]),
        ...otherLocals(locals, local, new Random(seed, index, LOCAL_STREAMS.others)),
      ],
      stream(stream) {
        const random = new Random(seed, index, stream);
        const otherInputs = (length: number) => generatePlay(choices, length, random);
        let others = 0;
        const otherCase = (length: number) => ({
          level: otherLevel(++others),
          seed: random.uint32(),
          inputs: otherInputs(length),
        });
        return { random, otherInputs, otherCase };
      },
    };
    const random = new Random(seed, index);
    const chooses = this.has('moves') || this.has('input');
    const isPrepared = PLAY_HOOKS.some((hook) => this.has(hook) && (hook !== 'input' || !given));
    let own: PreparedCase | undefined;
    if (chooses && !given)
      own = await this.preparer(lane).choose(drawStart(random), frames, random, true, time?.());
    else if (isPrepared) own = await this.preparer(lane).cut(draw.case, random, time?.());
    if (own) cost?.note(own.trace);
    const prepared = own ? { ...draw, case: own.case, notes: own.notes } : draw;
    // Another world stops at `done` by itself, so only its inputs may have to be chosen ahead.
    if (!chooses && !this.hasOnlyExamples) return prepared;
    const otherLevels = alone || !chooses ? [] : [...new Set([otherLevel(1), otherLevel(2)])];
    const others = [
      ...(await chooseOtherWorlds(
        () => this.preparer(lane),
        otherLevels,
        prepared,
        random,
        time,
        cost?.isSlow,
      )),
      ...this.examples.slice(chooses ? Infinity : 0).map((one) => () => one.case),
    ];
    const otherMoves = this.has('moves') ? own?.otherMoves : undefined;
    return {
      ...prepared,
      stream: (stream) => playedStream(new Random(seed, index, stream), prepared.case, others, otherMoves),
    };
  }

  async close(): Promise<void> {
    await Promise.all(this.preparers.map((preparer) => preparer.close()));
  }

  get domain(): InputDomain {
    const { sampler, settings, idle } = this;
    return {
      ...(this.has('moves') && { skippedFrames: (played: Case) => this.preparer().skippedFrames(played) }),
      isFitted: this.has('input') || this.hasOnlyExamples,
      idle,
      usualLocal: this.first.locals?.[0],
      allowedLocals: (candidates) => sampler.allowedLocals(candidates),
      inputs: this.has('input') ? [] : [...new Set(this.first.inputs)].slice(0, DOMAIN_INPUTS),
      simplerInputs: (input) => sampler.simplerInputs(input),
      simplerLevels: async (level) => (level === settings.level ? [] : sampler.simplerLevels(level)),
    };
  }
}
