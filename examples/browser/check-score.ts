import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Refusal, replay } from 'helio-verify';

/** Why a score is refused, or nothing if it stands. */
export async function whyRefused(claimed: number, recording: Buffer): Promise<string | undefined> {
  const folder = await mkdtemp(join(tmpdir(), 'isle-score-'));
  const file = join(folder, 'recording.json');
  try {
    await writeFile(file, recording);
    // The server names the game, and not the player's file.
    const simulation = new URL('./score.page.ts', import.meta.url);
    const { verdict, state } = await replay(file, { simulation, inputsOnly: true });
    if (verdict !== 'match') return 'the recording does not replay';
    const { score } = state as { score: number };
    return score === claimed ? undefined : `the recording gives ${score}`;
  } catch (error) {
    if (error instanceof Refusal) return 'that is no recording of this game';
    throw error;
  } finally {
    await rm(folder, { recursive: true });
  }
}
