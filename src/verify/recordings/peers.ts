import { lastFrameOf } from '../../protocol/trace.ts';
import { firstFrameOf, type NamedRecording } from '../../replay/replay.ts';
import { aboutRecordings } from './about.ts';
import { type CurrentCode, compareRecordings, findObstacle } from './compare.ts';
import { describeCut, noVerdict } from './no-verdict.ts';
import type { Comparison, Peers } from './results.ts';

/** Two peers by their places, and what their files alone say of them. */
interface Pair {
  readonly a: number;
  readonly b: number;
  readonly result: Comparison;
}

const partingOf = ({ result }: Pair) => (result.verdict === 'diverged' ? result.frame : Infinity);

async function comparePairs(peers: readonly NamedRecording[]): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (const [a, first] of peers.entries())
    for (const [b, second] of peers.entries())
      if (a < b) pairs.push({ a, b, result: await compareRecordings(first.replay, second.replay) });
  return pairs.sort((x, y) => partingOf(x) - partingOf(y) || 0);
}

/** `parted` are the pairs that part in this frame, which is the first in which any does. */
function groupPeers(peers: readonly NamedRecording[], parted: readonly Pair[], frame: number): Peers {
  const areApart = (x: number, y: number) =>
    parted.some(({ a, b }) => a === Math.min(x, y) && b === Math.max(x, y));
  const groups: number[][] = [];
  for (const [at, { replay }] of peers.entries()) {
    if (frame < firstFrameOf(replay) || frame > lastFrameOf(replay)) continue;
    const group = groups.find((members) => !members.some((member) => areApart(member, at)));
    if (group) group.push(at);
    else groups.push([at]);
  }
  const [most = [], ...others] = groups.sort((x, y) => y.length - x.length);
  const odd = most.length > (others[0]?.length ?? 0) ? others.flat().sort((x, y) => x - y) : [];
  const { a, b } = parted.find((pair) => most.includes(pair.a) || most.includes(pair.b)) as Pair;
  return { groups, odd, pair: most.includes(a) ? [a, b] : [b, a] };
}

/** A match needs every recording tied to the first by comparisons that proved something. */
function judgeUnparted(peers: readonly NamedRecording[], pairs: readonly Pair[]) {
  const tied = new Set([0]);
  let frames = 0;
  for (const peer of tied) {
    for (const { a, b, result } of pairs) {
      if (result.verdict !== 'match' || (a !== peer && b !== peer)) continue;
      tied.add(a).add(b);
      frames = Math.max(frames, result.frames);
    }
  }
  const loose = pairs.find(({ a, b }) => tied.has(a) !== tied.has(b));
  if (loose?.result.verdict !== 'inconclusive') return { verdict: 'match', frames } as const;
  return noVerdict(
    `${peers[loose.a]?.file} and ${peers[loose.b]?.file} were not compared: ${loose.result.reason}`,
  );
}

function describeSpans(peers: readonly NamedRecording[]): string[] {
  const spans = new Set(peers.map(({ replay }) => `${firstFrameOf(replay)} ${lastFrameOf(replay)}`));
  return [
    ...peers.flatMap(({ file, replay }) =>
      replay.kind === 'recording' && replay.cutOff ? describeCut(file, replay) : [],
    ),
    ...(spans.size > 1
      ? ['They do not all have the same frames; each frame is compared among those that have it.']
      : []),
  ];
}

/** Where two or more recordings of one match first part, and which are then the odd ones out. */
export async function comparePeers(
  peers: readonly NamedRecording[],
  current?: CurrentCode,
): Promise<Comparison> {
  const replayOf = (at: number) => (peers[at] as NamedRecording).replay;
  if (peers.length === 2) return compareRecordings(replayOf(0), replayOf(1), current);
  const about = { format: 1, ...aboutRecordings(peers.map(({ replay }) => replay)) } as const;
  for (const { file, replay } of peers) {
    const obstacle = findObstacle(replayOf(0), replay);
    if (obstacle) return { ...about, ...noVerdict(`${peers[0]?.file} and ${file}: ${obstacle}`), notes: [] };
  }
  const pairs = await comparePairs(peers);
  const frame = partingOf(pairs[0] as Pair);
  if (frame === Infinity) return { ...about, ...judgeUnparted(peers, pairs), notes: describeSpans(peers) };

  const grouped = groupPeers(
    peers,
    pairs.filter((pair) => partingOf(pair) === frame),
    frame,
  );
  const result = await compareRecordings(replayOf(grouped.pair[0]), replayOf(grouped.pair[1]), current);
  const left = grouped.groups.slice(1).flat();
  const later = pairs.find(
    (pair) => partingOf(pair) < Infinity && !left.includes(pair.a) && !left.includes(pair.b),
  );
  const notes = later
    ? [`${peers[later.a]?.file} and ${peers[later.b]?.file} also part, at frame ${partingOf(later)}.`]
    : [];
  return { ...result, ...about, peers: grouped, notes: [...result.notes, ...notes] };
}
