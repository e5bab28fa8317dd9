import type { Dimension, Feature } from './dimension.ts';
import type { Features } from './features.ts';
import type { Branch } from './path.ts';

/** The best way that is known to some kind of state. */
export class Cell {
  readonly feature: Feature | undefined;
  branch: Branch;
  frame: number;
  fitness: number;
  tries = 0;

  constructor(feature: Feature | undefined, branch: Branch, frame: number, fitness: number) {
    this.feature = feature;
    this.branch = branch;
    this.frame = frame;
    this.fitness = fitness;
  }
}

/** The states that have one milestone: a cell for each other feature. */
export class Partition {
  tries = 0;
  readonly dimensions: Dimension[] = [];
  readonly cellsOf = new Map<Dimension, Cell[]>();
  /** Both by the feature's id. */
  scores = new Float32Array(0);
  readonly cells = new Map<number, Cell>();
  /** The archive's count of improvements when it last had one here. */
  improvedAt = 0;
  bestFitness = -Infinity;
}

/** Limits for one archive. The schedule has another for all of them together. */
const MOST = { cells: 120_000, wholeCells: 60_000, scores: 8_000_000 };
/** A cell, with its share of the inputs that lead to it, takes as much memory as this many scores. */
const SCORES_PER_CELL = 64;
/** A score has to be beaten by more than its rounding. */
const MARGIN = 1e-5;
const NO_SCORE = -1e9;

/**
 * Keeps a way to each feature, and to each pair of a milestone and another feature. Pairs are far fewer than all the
 * combinations of the milestones. Those combinations still count, since each cell keeps the fittest state.
 */
export class Archive {
  /** The cells of single features. */
  readonly singles = new Partition();
  /** A cell for each state, told apart by all its fields. Only puzzles have few enough states for that. */
  readonly wholeCells: Cell[] = [];
  work = 0;
  /** How many cells have been added, or have got a fitter state. */
  improvements = 0;
  /** How many cells it has had. */
  added = 0;
  private readonly partitions: (Partition | undefined)[] = [];
  private readonly wholes = new Map<number, Cell>();
  private readonly haste: number;
  private cells = 0;
  private scores = 0;
  private branch!: Branch;
  private frame = 0;
  private fitness = 0;
  private score = 0;

  /** A way that is twice as long takes a cell only if it is fitter by `haste`. */
  constructor(haste: number) {
    this.haste = haste;
  }

  private get isFull(): boolean {
    return this.cells >= MOST.cells || this.scores >= MOST.scores;
  }

  partitionOf(milestone: Feature): Partition | undefined {
    return this.partitions[milestone.id];
  }

  /** Its memory, counted in cells. */
  get size(): number {
    return this.cells + this.wholeCells.length + this.scores / SCORES_PER_CELL;
  }

  makeRoom(): void {
    if (this.isFull) this.forgetPartitions();
  }

  /** Forgets half of what it has more of. */
  shrink(): void {
    if (2 * this.wholeCells.length < this.size) this.forgetPartitions();
    else this.forgetWholeCells();
  }

  /** The newer half stays, as it lies further out. */
  private forgetWholeCells(): void {
    const forgotten = new Set(this.wholeCells.splice(0, this.wholeCells.length >> 1));
    for (const [hash, cell] of this.wholes) if (forgotten.has(cell)) this.wholes.delete(hash);
  }

  /** Forgets the half that have gone longest without a better state. */
  private forgetPartitions(): void {
    const { partitions } = this;
    const ages = partitions.flatMap((partition) => partition?.improvedAt ?? []).sort((a, b) => a - b);
    const median = ages[ages.length >> 1] ?? 0;
    for (const [id, partition] of partitions.entries()) {
      if (!partition || partition.improvedAt > median) continue;
      this.cells -= partition.cells.size;
      this.scores -= partition.scores.length;
      partitions[id] = undefined;
    }
  }

  /** Offers the state that was just read. With `all`, not only for the features that have changed. */
  offer(features: Features, branch: Branch, frame: number, all = false): void {
    const { partitions, tracked, count } = features;
    this.branch = branch;
    this.frame = frame;
    this.fitness = features.fitness;
    this.score = this.fitness - this.haste * Math.log2(frame + 50);
    for (const dimension of all ? tracked : features.changed) {
      const feature = dimension.current as Feature;
      this.offerTo(this.singles, feature, count);
      if (dimension.isMinor) continue;
      for (const { current } of partitions) this.offerTo(this.open(current as Feature), feature, count);
      this.work += partitions.length >> 2;
      if (!dimension.partitions) continue;
      const partition = this.open(feature);
      for (const { current } of tracked) this.offerTo(partition, current as Feature, count);
      this.work += tracked.length >> 2;
    }
    this.offerWhole(features.wholeHash);
  }

  private open({ id }: Feature): Partition {
    const { partitions } = this;
    while (partitions.length <= id) partitions.push(undefined);
    partitions[id] ??= new Partition();
    return partitions[id];
  }

  private offerTo(partition: Partition, feature: Feature, featureCount: number): void {
    if (feature.id >= partition.scores.length && !this.grow(partition, featureCount)) return;
    if (this.score > (partition.scores[feature.id] as number)) this.keep(partition, feature);
  }

  private grow(partition: Partition, featureCount: number): boolean {
    if (this.isFull) return false;
    const scores = new Float32Array(Math.ceil(featureCount * 1.25) + 16).fill(NO_SCORE);
    scores.set(partition.scores);
    this.scores += scores.length - partition.scores.length;
    partition.scores = scores;
    return true;
  }

  private keep(partition: Partition, feature: Feature): void {
    const { branch, frame, fitness } = this;
    const known = partition.cells.get(feature.id);
    this.work += 2;
    partition.bestFitness = Math.max(partition.bestFitness, fitness);
    partition.scores[feature.id] = this.score + MARGIN;
    if (known) {
      if (fitness > known.fitness + 0.01) {
        known.tries = 0;
        partition.improvedAt = ++this.improvements;
      }
      known.branch = branch;
      known.frame = frame;
      known.fitness = fitness;
    } else if (!this.isFull) {
      const { dimension } = feature;
      const cell = new Cell(feature, branch, frame, fitness);
      if (!partition.cellsOf.has(dimension)) {
        partition.dimensions.push(dimension);
        partition.cellsOf.set(dimension, []);
      }
      partition.cellsOf.get(dimension)?.push(cell);
      partition.cells.set(feature.id, cell);
      this.cells++;
      this.added++;
      partition.improvedAt = ++this.improvements;
    }
  }

  private offerWhole(hash: number): void {
    const { branch, frame } = this;
    const known = this.wholes.get(hash);
    if (known && frame < known.frame) {
      known.branch = branch;
      known.frame = frame;
    } else if (!known && this.wholeCells.length < MOST.wholeCells) {
      const cell = new Cell(undefined, branch, frame, this.fitness);
      this.wholes.set(hash, cell);
      this.wholeCells.push(cell);
    }
  }
}
