import { checkSize } from './limits.ts';

/** What `meet` answers for an object that has just been given its number. */
export const FIRST_MEETING = -1;

interface Entry {
  object: object | undefined;
  /** Counted over all encodings, so that starting another clears nothing. */
  number: number;
  depth: number;
  /** The index of the meeting that came after it was numbered. */
  following: number;
}

/**
 * Numbers the objects of a state with cycles, in the order in which they are met. A state is much like the one before
 * it, so the last state's order is tried first, which takes a fraction of the time of a Map.
 */
export class Numbering {
  /** An object was met inside itself. */
  sawCycle = false;
  readonly #entries = new Map<object, Entry>();
  /** The number of the object that is open at each depth. */
  readonly #open: number[] = [];
  #lastMeetings: Entry[] = [];
  #meetings: Entry[] = [];
  /** Indices into those two. */
  #expected = 0;
  #count = 0;
  /** The next number, the first of this encoding, and the first of this state, which may be encoded in several parts. */
  #next = 0;
  #first = 0;
  #firstOfState = 0;
  /** How many entries this state has used. */
  #objects = 0;

  get size(): number {
    return this.#next - this.#first;
  }

  /** Numbers from 0 again. */
  restart(): void {
    this.#first = this.#next;
    this.sawCycle = false;
  }

  /** The object's number, if it has been met before. */
  meet(object: object, depth: number): number {
    let entry = this.#lastMeetings[this.#expected++];
    if (entry === undefined || entry.object !== object) entry = this.#find(object);
    this.#meetings[this.#count++] = entry;
    if (entry.number >= this.#first) {
      if (entry.depth < depth && this.#open[entry.depth] === entry.number) this.sawCycle = true;
      return entry.number - this.#first;
    }
    if (entry.number < this.#firstOfState) this.#objects++;
    this.#open[depth] = entry.number = this.#next++;
    checkSize(0, this.size);
    entry.depth = depth;
    entry.following = this.#count;
    return FIRST_MEETING;
  }

  /** Ends a state, and lets go of every object that was not in it: a `WeakRef` to one must still be emptied. */
  settle(): void {
    const [before, meetings] = [this.#lastMeetings, this.#meetings];
    const entries = this.#entries;
    meetings.length = this.#count;
    // When much is new, starting afresh is quicker than deleting.
    if (4 * this.#objects <= 3 * entries.size) {
      entries.clear();
      before.length = meetings.length = 0;
    }
    for (let at = 0; entries.size > this.#objects && at < before.length; at++) {
      const entry = before[at] as Entry;
      if (entry.number >= this.#firstOfState || !entry.object) continue;
      entries.delete(entry.object);
      entry.object = undefined;
    }
    [this.#lastMeetings, this.#meetings] = [meetings, before];
    this.#firstOfState = this.#next;
    this.#count = this.#expected = this.#objects = 0;
  }

  #find(object: object): Entry {
    let entry = this.#entries.get(object);
    if (!entry) {
      entry = { object, number: -1, depth: 0, following: 0 };
      this.#entries.set(object, entry);
    } else if (entry.number < this.#firstOfState) this.#expected = entry.following;
    return entry;
  }
}
