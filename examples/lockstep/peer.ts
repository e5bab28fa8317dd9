// One player's copy of the game. It runs on any engine, and all it ever hears of the other is packets.
import { GlimmerIsle, type IsleInput } from 'helio-verify/isle';
import { fixed } from 'helio-verify/math';
import { createRecorder } from 'helio-verify/trace';

/** A player's inputs for the coming turn, and the digests of the frames of the last one. No state. */
export interface Packet {
  readonly inputs: readonly IsleInput[];
  readonly digests: readonly string[];
}

export interface PeerOptions {
  /** Seeds this player's made-up stick movements, which the other peer cannot predict. */
  readonly player: number;
  readonly frames: number;
  /** The planted fault: in this frame this peer moves the cube by 1/65536 too much. */
  readonly faultFrame?: number;
}

export type Reply =
  | { readonly kind: 'packet'; readonly packet: Packet }
  | { readonly kind: 'finished'; readonly frame: number; readonly digest: string }
  | { readonly kind: 'drifted'; readonly frame: number };

/** Inputs are sent this many frames at a time, as over a network with a delay of 100 ms. */
const TURN_FRAMES = 6;

function createStick(seed: number): () => IsleInput {
  let state = seed;
  const draw = () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state >>> 24;
  };
  let held = { dx: 0, dz: 0 };
  return () => {
    if (draw() < 16) held = { dx: (draw() - 128) / 128, dz: (draw() - 128) / 128 };
    return held;
  };
}

/** Both players steer the one cube. The mean of two numbers is the same in either order. */
function combine(a: IsleInput, b: IsleInput): IsleInput {
  return { dx: (a.dx + b.dx) / 2, dz: (a.dz + b.dz) / 2 };
}

/** Yields what it has to send, and is resumed with the other peer's packet. */
export function* play({ player, frames, faultFrame }: PeerOptions): Generator<Reply, Reply, Packet> {
  const game = new GlimmerIsle({ numbers: fixed });
  const recorder = createRecorder({
    simulation: 'glimmer-isle',
    level: 'default',
    seed: 0,
    state: game.observe(),
  });
  const readStick = createStick(player);

  function step(input: IsleInput): string {
    recorder.beforeStep(input);
    game.step(input);
    if (recorder.frame + 1 === faultFrame) for (const cube of game.kernel.world.all()) cube.transform.x += 1;
    return recorder.afterStep(game.observe());
  }

  let digests = [recorder.digest(0) as string];
  for (;;) {
    const inputs = Array.from({ length: Math.min(TURN_FRAMES, frames - recorder.frame) }, readStick);
    const theirs = yield { kind: 'packet', packet: { inputs, digests } };
    const differing = digests.findIndex((digest, at) => digest !== theirs.digests[at]);
    if (differing >= 0) return { kind: 'drifted', frame: recorder.frame - digests.length + 1 + differing };
    if (inputs.length === 0)
      return { kind: 'finished', frame: recorder.frame, digest: digests.at(-1) as string };
    digests = inputs.map((ours, at) => step(combine(ours, theirs.inputs[at] as IsleInput)));
  }
}
