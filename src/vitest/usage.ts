import type { CodeMap } from '../verify/reach/code-map.ts';

/** The plugin provides `true` under this key, and a test answers with a `GameUsage` under the same key of its `meta`. */
export const PLUGIN_KEY = 'helioVerify';

/** A `CodeReach` as JSON data, with absolute paths. */
export interface CodeUsage extends Pick<CodeMap, 'blocks' | 'statements'> {
  /** By block. */
  readonly ran: readonly boolean[];
}

/** What a test has used of the game, in processes that vitest does not see. */
export interface GameUsage {
  /** As in `FilesRead`. */
  readonly files: readonly [file: string, stamp: string][];
  readonly code: readonly CodeUsage[];
}

/** How a test file is known to check a game, without running it. */
export const MENTION = /\bverify(?:Simulation|Replays)\b/g;
