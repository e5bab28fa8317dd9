import type { CaseStart, Json } from '../../contract/case.ts';
import type { ExplorerSetup, Find } from '../../protocol/exploration.ts';
import type { Feature } from './dimension.ts';
import { isNumeric } from './fields.ts';
import { type Branch, inputsTo, toSpans } from './path.ts';

/** Something new that a run has reached. */
interface News {
  /** Later news in the same slot takes its place, as a higher score does a lower one. */
  readonly slot: string;
  readonly text: string;
  readonly frame: number;
  /** It is checked at once. Other news waits until the checks have time for it. */
  readonly isUrgent: boolean;
}

interface Pending extends News {
  readonly start: CaseStart;
  readonly branch: Branch;
  /** The case's length. */
  readonly end: number;
}

/** A fault may take a while to show, so a case goes on for this long after its news. */
export const FRAMES_AFTER_NEWS = 120;
/** A field that creeps on for ever keeps the explorer going only each time that it gets this much further. */
const NOTABLE_GROWTH = 1.25;

const NEW_CODE = 'new code';

const startsWith = (inputs: readonly Json[], front: readonly Json[], frames: number) =>
  inputs.length >= front.length && front.every((input, at) => at >= frames || input === inputs[at]);

/** Tells what is new from what has been reached before, from any start, and makes cases of it. */
export class Discoveries {
  /** How much has been found that is worth going on for. */
  notable = 0;
  /** Known cases are being played, so what they reach needs no case. */
  isSilent = false;
  /** With the frame in which each was first seen to run. */
  ranBlocks = new Map<number, number>();
  reachedGoals = new Set<string>();
  emptyBlocks: ReadonlySet<number> = new Set();
  private readonly seen = new Set<string>();
  /** For each field and direction: its first record, its latest, and its latest notable one. */
  private readonly records = new Map<string, { first: number; latest: number; notable: number }>();
  private readonly pending = new Map<string, Pending>();
  private ofRun: News[] = [];

  /** Makes everything new again that has not been checked, but keeps the cases that it has. */
  forget({
    ranBlocks,
    reachedGoals,
    emptyBlocks,
  }: Pick<ExplorerSetup, 'ranBlocks' | 'reachedGoals' | 'emptyBlocks'>): void {
    this.emptyBlocks = new Set(emptyBlocks);
    this.ranBlocks = new Map(ranBlocks.map((block) => [block, 0]));
    this.reachedGoals = new Set(reachedGoals);
    this.seen.clear();
    this.records.clear();
  }

  /** The frame of the present run's latest news, or -Infinity. */
  get latestFrame(): number {
    return this.ofRun.at(-1)?.frame ?? -Infinity;
  }

  get hasUrgent(): boolean {
    for (const { isUrgent } of this.pending.values()) if (isUrgent) return true;
    return false;
  }

  private add(news: News, isNotable = true): void {
    if (isNotable) this.notable++;
    if (!this.isSilent) this.ofRun.push(news);
  }

  /** For what is new only once. */
  note(text: string, frame: number, isNotable = true): void {
    if (this.seen.size < this.seen.add(text).size)
      this.add({ slot: text, text, frame, isUrgent: true }, isNotable);
  }

  noteBlock(block: number, frame: number): void {
    if (this.ranBlocks.has(block)) return;
    this.ranBlocks.set(block, frame);
    this.add({ slot: `block ${block}`, text: NEW_CODE, frame, isUrgent: true });
  }

  noteGoal(name: string, frame: number): void {
    if (this.reachedGoals.size < this.reachedGoals.add(name).size) this.note(`the goal "${name}"`, frame);
  }

  noteRecord(level: string, { dimension, bucket }: Feature, frame: number): void {
    const { field, value, history, role } = dimension;
    const text = `${field.name} = ${isNumeric(value) ? Number(value.toPrecision(6)) : (field.text ?? 'another value')}`;
    if (!isNumeric(bucket)) {
      const slot = `${level}\n${field.name}\n${value}`;
      if (this.seen.size < this.seen.add(slot).size) this.add({ slot, text, frame, isUrgent: false });
      return;
    }
    const sign = value >= history.most ? 1 : -1;
    const slot = `${level}\n${field.name}\n${sign}`;
    const known = this.records.get(slot);
    const latest = sign * value;
    if (known && latest <= known.latest) return;
    const first = known?.first ?? latest - (role === 'milestone' ? 0 : history.range);
    const isNotable = !known || latest - first >= NOTABLE_GROWTH * (known.notable - first);
    this.records.set(slot, { first, latest, notable: isNotable ? latest : known.notable });
    const matters =
      field.kind === 'value' || (role === 'milestone' && (history.isOneWay || field.kind === 'item'));
    if (matters) this.add({ slot, text, frame, isUrgent: false }, isNotable);
  }

  /** The run has ended at frame `end`. */
  endRun(start: CaseStart, branch: Branch, end: number): void {
    if (this.ofRun.length === 0) return;
    for (const news of this.ofRun) {
      const kept = Math.min(end, news.frame + FRAMES_AFTER_NEWS);
      this.pending.set(news.slot, { ...news, start, branch, end: kept });
    }
    this.ofRun = [];
  }

  /** All urgent news, and the oldest of the rest up to `frames` in all. One case holds all the news that lies on its way. */
  take(frames: number): Find[] {
    let left = frames;
    const due = [...this.pending.values()].filter(({ isUrgent, end }) => {
      if (!isUrgent && left < end) return false;
      left -= isUrgent ? 0 : end;
      return true;
    });
    const cases: { start: CaseStart; inputs: Json[]; news: News[] }[] = [];
    for (const news of due.sort((a, b) => b.end - a.end)) {
      this.pending.delete(news.slot);
      const inputs = inputsTo({ branch: news.branch, frame: news.end });
      // What follows the news matters only in that there is enough of it, unless the run ended there.
      const shared = news.end < news.frame + FRAMES_AFTER_NEWS ? news.end : news.frame;
      const longer = cases.find(
        (other) => other.start === news.start && startsWith(other.inputs, inputs, shared),
      );
      if (longer) longer.news.push(news);
      else cases.push({ start: news.start, inputs, news: [news] });
    }
    return cases.reverse().map(({ start, inputs, news }) => ({
      case: { ...start, inputs: toSpans(inputs) },
      moments: [...new Set(news.map(({ frame }) => frame))].sort((a, b) => a - b),
      isUrgent: news.some(({ isUrgent }) => isUrgent),
      hasNewCode: news.some(({ text }) => text === NEW_CODE),
      news: (news[0] as News).text,
    }));
  }
}
