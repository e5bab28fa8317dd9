import { asSimulation, infoOf, type SimulationInfo } from '../../src/contract/validate.ts';
import { POSITION } from '../../src/protocol/position.ts';
import type { Runner } from '../../src/protocol/runner.ts';
import type { Script } from '../../src/protocol/script.ts';
import type { Trace } from '../../src/protocol/trace.ts';
import { type LoadedGame, UNPATCHED } from '../../src/sandbox/player/loaded-game.ts';
import { play, playAll } from '../../src/sandbox/player/play.ts';
import { Digester } from '../../src/state/digester.ts';

/** Plays a simulation right here, unsupervised: for unit tests and coverage. */
export class InProcessRunner implements Runner {
  readonly info: SimulationInfo;
  private readonly game: LoadedGame;

  constructor(exported: unknown) {
    const simulation = asSimulation(exported);
    this.info = infoOf(simulation);
    this.game = {
      simulation,
      digester: new Digester({ ignore: this.info.ignore }),
      saveDigester: new Digester(),
      runtime: UNPATCHED,
      nowMs: () => 0,
      position: new Int32Array(POSITION.words),
    };
  }

  play(script: Script): Promise<Trace> {
    return play(this.game, script);
  }

  playAll(scripts: readonly Script[]): Promise<Trace[]> {
    return playAll(this.game, scripts);
  }

  async close(): Promise<void> {}
}
