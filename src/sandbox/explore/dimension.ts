import { FieldHistory, type Role, type Watched } from './field-history.ts';
import { ABSENT, type Field, isNumeric } from './fields.ts';
import { Reward } from './reward.ts';

/** One bucket of one dimension: something that a state can have. */
export class Feature {
  readonly id: number;
  readonly dimension: Dimension;
  readonly bucket: number;
  /** What it adds to a state's fitness. */
  readonly worth: number;
  readonly hash: number;
  /** How often play has come to it, and how often the game was over right then. */
  entries = 0;
  endings = 0;
  /** Its dimension has other buckets now. */
  isStale = false;

  constructor(id: number, dimension: Dimension, bucket: number, worth: number) {
    this.id = id;
    this.dimension = dimension;
    this.bucket = bucket;
    this.worth = worth;
    const mixed = Math.imul(id + 1, 0x9e3779b1);
    this.hash = Math.imul(mixed ^ (mixed >>> 15), 0x85ebca6b) >> 2;
  }

  get endsGame(): boolean {
    return this.endings >= 4 && this.endings >= 0.7 * this.entries;
  }
}

/** Past the `even` ones, buckets grow with the value, so that a field that grows for ever is new less and less often. */
const BUCKETS = { counter: { even: 12, perDoubling: 4 }, other: { even: 128, perDoubling: 16 } };
const ABSENT_BUCKET = -1000;
/** Text with more values than this is a name or a message. */
const MAX_LABELS = 200;
/** Items that are less likely to matter than this are tracked alone, and never together with a milestone. */
const LEAST_PRIOR = 0.1;
/** Only fields above this have partitions, or count in the whole state if they change often. */
const MAJOR_PRIOR = 0.2;
/** After this many changes, a field's range is known well enough for its buckets to stay. */
const SETTLED_CHANGES = 20;

/** One way of telling states apart: a field in buckets, or a pair of neighbours such as `x` and `y`. */
export class Dimension {
  readonly field: Field;
  readonly parts: readonly [Dimension, Dimension] | undefined;
  readonly pairs: Dimension[] = [];
  readonly history: FieldHistory;
  readonly prior: number;
  readonly isMinor: boolean;
  /** What has come of choosing it as the milestone, and as the position under one. */
  readonly asMilestone = new Reward();
  readonly asPosition = new Reward();
  /** The user has said that more of it is further. */
  readonly isHint: boolean;
  /** How often it has gone further than ever. */
  records = 0;
  role: Role = 'noise';
  bucketSize = 0;
  features: Feature[] = [];
  current: Feature | undefined;
  /** The field's value at the last read. */
  value = ABSENT;
  /** Cells are kept for each of its features, together with each feature of the others. */
  partitions = false;
  /** It is part of what makes the whole state's cell. */
  isInWhole = false;
  private readonly byBucket = new Map<number, Feature>();
  /** What blind play reaches, and so is worth nothing. */
  readonly easy = { least: Infinity, most: -Infinity, labels: new Set<number>() };
  /** The furthest buckets so far. */
  private leastBucket = Infinity;
  private mostBucket = -Infinity;
  /** How often its buckets have changed. For a pair, how often those of its parts had. */
  private resets = 0;
  private isRetired = false;
  private isSettled = false;

  constructor(field: Field, watched: Watched, isHint: boolean, parts?: readonly [Dimension, Dimension]) {
    this.field = field;
    this.parts = parts;
    this.history = new FieldHistory(watched);
    this.prior = parts ? 2 * field.prior : field.prior;
    this.isMinor = field.kind === 'item' && field.prior < LEAST_PRIOR;
    this.isHint = isHint;
  }

  noteEasy(value: number): void {
    const { easy, history } = this;
    if (isNumeric(value)) {
      easy.least = history.least;
      easy.most = history.most;
    } else if (easy.labels.size < MAX_LABELS) easy.labels.add(value);
  }

  /** Works out its role and its buckets from its history. Its features go stale if either has changed. */
  classify(watched: Watched, buckets: number): void {
    const { history, field, parts } = this;
    if (parts) {
      this.classifyPair(parts);
      return;
    }
    this.isRetired ||= field.isDropped || (history.hasLabels && this.features.length > MAX_LABELS);
    const role = this.isHint ? 'milestone' : this.isRetired ? 'noise' : history.role(watched);
    const size = history.bucketSize(role, buckets);
    // A range that has only grown keeps its buckets, or one wild run would blur all the others.
    const fits = size >= this.bucketSize && (this.isSettled || size < 4 * this.bucketSize);
    if (role !== this.role || !fits) this.reset(role, size);
    this.isSettled = history.changes >= SETTLED_CHANGES;
    this.partitions = role === 'milestone' && this.prior > MAJOR_PRIOR && !this.isAmountOfItem;
    this.isInWhole = field.kind !== 'tally' && (role === 'milestone' || this.isMajorPosition);
  }

  private classifyPair(parts: readonly [Dimension, Dimension]): void {
    const varies = parts.every(({ role, history }) => role !== 'noise' && history.range > 1);
    const role = varies ? 'position' : 'noise';
    const resets = parts[0].resets + parts[1].resets;
    if (role !== this.role || resets !== this.resets) this.reset(role, 1);
    this.resets = resets;
  }

  /** The weight of one fish in a basket says nothing of how far play has got. */
  private get isAmountOfItem(): boolean {
    return this.field.kind === 'item' && this.bucketSize > 1;
  }

  get isMajorPosition(): boolean {
    return this.role === 'position' && !this.parts && this.prior > MAJOR_PRIOR;
  }

  private reset(role: Role, bucketSize: number): void {
    for (const feature of this.features) feature.isStale = true;
    this.resets++;
    this.features = [];
    this.byBucket.clear();
    this.current = undefined;
    this.role = role;
    this.bucketSize = bucketSize;
    const { least, most } = this.history;
    this.leastBucket = least <= most ? this.bucketOf(least) : Infinity;
    this.mostBucket = least <= most ? this.bucketOf(most) : -Infinity;
  }

  /** Zero has a bucket to itself, since so much ends there. */
  private bucketOf(value: number): number {
    if (!isNumeric(value)) return value === ABSENT ? ABSENT_BUCKET : value;
    const steps = Math.ceil(Math.abs(value) / this.bucketSize);
    const { even, perDoubling } = this.role === 'counter' ? BUCKETS.counter : BUCKETS.other;
    const bucket = steps <= even ? steps : even + Math.floor(perDoubling * Math.log2(steps / even));
    return value < 0 ? 0 - bucket : bucket;
  }

  get bucket(): number {
    const { parts } = this;
    if (!parts) return this.bucketOf(this.value);
    return (parts[0].current?.bucket ?? 0) * 4096 + (parts[1].current?.bucket ?? 0);
  }

  find(bucket: number): Feature | undefined {
    return this.byBucket.get(bucket);
  }

  /** Whether this bucket lies beyond all that it has had. */
  isRecord(bucket: number): boolean {
    if (bucket === ABSENT_BUCKET) return false;
    return !isNumeric(bucket) || bucket > this.mostBucket || (bucket < this.leastBucket && !this.isHint);
  }

  add(id: number, bucket: number): Feature {
    const feature = new Feature(id, this, bucket, this.worthOf(bucket));
    this.byBucket.set(bucket, feature);
    this.features.push(feature);
    if (isNumeric(bucket) && bucket !== ABSENT_BUCKET) {
      this.leastBucket = Math.min(this.leastBucket, bucket);
      this.mostBucket = Math.max(this.mostBucket, bucket);
    }
    return feature;
  }

  /**
   * A milestone is worth more the further it lies beyond blind play, and most if it cannot be undone. Each further step
   * adds less, so that a first sword counts for more than a ninth pick.
   */
  private worthOf(bucket: number): number {
    const { field, easy } = this;
    if (this.role !== 'milestone' || this.isMinor || this.isAmountOfItem || bucket === ABSENT_BUCKET)
      return 0;
    if (!isNumeric(bucket)) return easy.labels.has(bucket) ? 0 : Math.min(0.5, field.prior);
    // A field that blind play never has is worth a step for being there, and more as it leaves its first value.
    const isLate = easy.least > easy.most;
    const first = this.history.first === ABSENT ? bucket : this.bucketOf(this.history.first);
    const [least, most] = isLate ? [first, first] : [this.bucketOf(easy.least), this.bucketOf(easy.most)];
    if (this.isHint) return 3 * Math.sign(bucket - least) * Math.sqrt(Math.abs(bucket - least));
    const steps = Math.max(0, bucket - most, least - bucket) / (1 + most - least) + Number(isLate);
    const share = field.kind === 'tally' ? 0.5 * field.prior : field.kind === 'row' ? 0.1 : field.prior;
    return Math.sqrt(steps) * share * (this.history.isOneWay ? 1 : 0.3);
  }
}
