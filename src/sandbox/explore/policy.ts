import { type Json, sameJson } from '../../contract/case.ts';
import type { Random } from '../../protocol/random.ts';
import { Reward } from './reward.ts';

/** Gives the next input. A game with `moves` passes those that are allowed, and gets one of them. */
export type Policy = (allowed: readonly Json[] | undefined) => Json;

/** The frames for which an input is held, from mashing to running. */
export const HOLDS = [
  [1, 1],
  [1, 4],
  [2, 12],
  [6, 40],
  [20, 150],
] as const;

type Hold = (typeof HOLDS)[number];

const RUN_FRAMES = [8, 25, 80, 250];
/** That a run repeats stretches of its past, keeps to a few inputs, or lets go between them. */
const CHANCES = { repeats: 0.5, fewInputs: 0.3, taps: 0.15 };

const findMove = (allowed: readonly Json[], move: Json | undefined) =>
  move === undefined ? undefined : allowed.find((candidate) => sameJson(candidate, move));

/** Learns for how long to hold inputs in this game, and how long to make a run. */
export class RunChoices {
  private readonly holds = HOLDS.map((hold) => ({ hold, reward: new Reward() }));
  private readonly lengths: readonly { frames: number; reward: Reward }[];
  private readonly weigh: (choice: { reward: Reward }) => number;

  constructor(lengths: readonly number[], weigh: (reward: Reward) => number) {
    this.lengths = lengths.map((frames) => ({ frames, reward: new Reward() }));
    this.weigh = ({ reward }) => weigh(reward);
  }

  choose(random: Random): { hold: Hold; frames: number; credit: Reward[] } {
    const hold = random.pickWeighted(this.holds, this.weigh) as RunChoices['holds'][0];
    const length = random.pickWeighted(this.lengths, this.weigh) as RunChoices['lengths'][0];
    return { hold: hold.hold, frames: length.frames, credit: [hold.reward, length.reward] };
  }
}

/** Makes up play. */
export class Policies {
  private readonly random: Random;
  private readonly inputs: readonly Json[];
  private readonly idle: Json;
  private readonly choices = new RunChoices(RUN_FRAMES, ({ rate }) => rate);

  constructor(random: Random, inputs: readonly Json[], idle: Json) {
    this.random = random;
    this.inputs = inputs;
    this.idle = idle;
  }

  /** Any input, afresh in each frame. */
  readonly mash: Policy = (allowed) => this.random.pick(allowed ?? this.inputs);

  /** For a run that leaves `way` after frame `from`. Add what it gains to each of `credit`. */
  choose(way: readonly Json[], from: number): { policy: Policy; frames: number; credit: Reward[] } {
    const { random } = this;
    const { hold, frames, credit } = this.choices.choose(random);
    const policy = this.holding(hold, way);
    return { policy, frames: way.length - from + random.between(frames >> 1, frames), credit };
  }

  /** Holds inputs, often only a few of them. Now and then it repeats a stretch of `past`, as what worked once may work again. */
  holding([shortest, longest]: Hold, past: readonly Json[] = []): Policy {
    const { random, idle } = this;
    const isFew = this.inputs.length > 0 && random.chance(CHANCES.fewInputs);
    const inputs = isFew
      ? Array.from({ length: random.between(2, 4) }, () => random.pick(this.inputs))
      : this.inputs;
    const repeats = past.length > 8 && random.chance(CHANCES.repeats);
    const taps = random.chance(CHANCES.taps);
    let held: Json | undefined;
    let isDown = false;
    let left = 0;
    let repeatedAt = past.length;
    return (allowed) => {
      if (left-- <= 0) {
        const isRepeat = repeats && random.chance(0.3);
        repeatedAt = isRepeat ? random.between(0, past.length - 2) : past.length;
        isDown = !isDown;
        held = allowed ? undefined : taps && !isDown ? idle : random.pick(inputs);
        if (isRepeat) left = random.logBetween(4, 100);
        else if (random.chance(0.1)) left = random.logBetween(1, 30) - 1;
        else left = taps && isDown ? 0 : random.between(shortest, longest) - 1;
      }
      const input = repeatedAt < past.length ? past[repeatedAt++] : held;
      if (!allowed) return input as Json;
      const move = findMove(allowed, input);
      // Only the styles that hold long make a move again while it stays allowed.
      if (longest <= 4) return move === undefined ? random.pick(allowed) : move;
      held = move === undefined ? random.pick(allowed) : move;
      return held;
    };
  }
}
