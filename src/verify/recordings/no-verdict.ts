import { isCrash, lastFrameOf, notAllowedIn, type Trace } from '../../protocol/trace.ts';
import { type DigestedReplay, firstFrameOf } from '../../replay/replay.ts';
import type { Unseen } from '../../state/unseen.ts';
import type { Context } from '../context.ts';
import { describeNotAllowed } from '../results/not-allowed.ts';
import { listed } from '../results/wording.ts';
import type { NoVerdict, PlayCrashed } from './results.ts';

export function noVerdict(reason: string): NoVerdict {
  return { verdict: 'inconclusive', reason };
}

/** Why equal digests would prove nothing, if so. */
export function whyDigestsProveNothing(
  digests: Uint32Array,
  unseen: readonly Unseen[],
): NoVerdict | undefined {
  const [first] = unseen;
  if (first) {
    const place = first.path === '' ? 'the state' : `\`${first.path}\``;
    return noVerdict(
      `${first.what} cannot be compared, at ${place}; write an \`observe\` that returns plain data`,
    );
  }
  if (digests.length <= 2) return noVerdict('there is no step to compare');
  const changes = digests.some((word, at) => word !== digests[at % 2]);
  return changes ? undefined : noVerdict('the state never changes, so equal digests prove nothing');
}

export function crashOf({ ending }: Pick<Trace, 'ending'>): PlayCrashed | undefined {
  if (!isCrash(ending)) return undefined;
  return {
    verdict: 'crashed',
    frame: ending.frame,
    reason: `${ending.hook} ${ending.kind}: ${ending.message}`,
  };
}

export function cutShort(trace: Trace): NoVerdict | undefined {
  const notAllowed = notAllowedIn(trace);
  return notAllowed && noVerdict(describeNotAllowed(notAllowed));
}

/** "`a` added, `b` removed", or undefined when both lists leave out the same. */
export function describeIgnoreChange(
  before: readonly string[],
  after: readonly string[],
): string | undefined {
  const only = (list: readonly string[], other: readonly string[], how: string) =>
    list.filter((path) => !other.includes(path)).map((path) => `\`${path}\` ${how}`);
  return [...only(after, before, 'added'), ...only(before, after, 'removed')].join(', ') || undefined;
}

export function describeCut(subject: string, recording: DigestedReplay): string {
  const frame = lastFrameOf(recording);
  return `${subject} is cut off ${frame < firstFrameOf(recording) ? 'before its first frame' : `after frame ${frame}`}.`;
}

/** A page without its script plays the same every time, and that says nothing of the game. */
export function whyIncomplete({ missingCode }: Context): NoVerdict | undefined {
  const { scripts: missing = [], packages = [] } = missingCode?.() ?? {};
  if (packages.length > 0)
    return noVerdict(
      `the page loads code from a CDN, and nothing leaves this machine; to have it served from here, run \`npm install --save-dev ${packages.join(' ')}\``,
    );
  if (missing.length === 0) return undefined;
  return noVerdict(
    `the page did not get ${listed(missing)}, so its code was not all there; build or copy each script into the page's folder, or put an empty file there for one that the game does not need`,
  );
}
