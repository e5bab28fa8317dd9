import type { Random } from '../../protocol/random.ts';
import type { Archive, Cell } from './archive.ts';
import type { Dimension } from './dimension.ts';
import type { Features } from './features.ts';
import { Reward } from './reward.ts';

/** A cell to play on from, and the choices that led to it, which share the credit for what it gains. */
export interface Selected {
  readonly cell: Cell;
  readonly credit: readonly Reward[];
}

const SINGLES_CHANCE = 0.05;
const TOURNAMENT = 12;

/** What the user has called progress comes first, and then what cannot be undone. */
function weighMilestone({ features, field, asMilestone, history, isHint }: Dimension): number {
  const prior = field.prior * (field.kind === 'value' ? 1 : 0.4);
  return features.length > 1 ? prior * asMilestone.rate * (isHint ? 10 : history.isOneWay ? 3 : 1) : 0;
}

/** Chooses where to play on from. */
export class Selection {
  private readonly random: Random;
  private readonly archive: Archive;
  private readonly features: Features;
  private readonly ways = [
    { share: 1, reward: new Reward(), select: () => this.underMilestone() },
    { share: 0.15, reward: new Reward(), select: () => this.wholeState() },
    { share: 0.15, reward: new Reward(), select: (rare: readonly Cell[]) => this.rareCode(rare) },
  ];

  constructor(random: Random, archive: Archive, features: Features) {
    this.random = random;
    this.archive = archive;
    this.features = features;
  }

  /** `rare` are the states in which seldom-run code ran. Gives nothing if the chosen way has no cell. */
  select(rare: readonly Cell[]): Selected | undefined {
    const way = this.random.pickWeighted(this.ways, ({ share, reward: { rate } }) => share * Math.sqrt(rate));
    const selected = way?.select(rare);
    return way && selected && { cell: selected.cell, credit: [...selected.credit, way.reward] };
  }

  /** The cheapest of a few, which favours cheap cells and leaves none out. */
  private tournament(cells: readonly Cell[], costOf: (cell: Cell) => number): Cell | undefined {
    let best: Cell | undefined;
    let leastCost = Infinity;
    for (let left = Math.min(2 * cells.length, TOURNAMENT); left > 0; left--) {
      const cell = this.random.pick(cells);
      const cost = costOf(cell) + this.random.fraction() / 2;
      if (cost < leastCost) [best, leastCost] = [cell, cost];
    }
    return best;
  }

  /** A milestone field, then one of its least-tried values, then a field under that, then one of its least-tried cells. */
  private underMilestone(): Selected | undefined {
    const { random, archive } = this;
    const milestone = random.chance(SINGLES_CHANCE)
      ? undefined
      : random.pickWeighted(this.features.partitions, weighMilestone);
    // A value that is new or far along gets most tries, until it has had its share.
    const value = random.pickWeighted(milestone?.features ?? [], (feature) => {
      const partition = feature.endsGame ? undefined : archive.partitionOf(feature);
      if (!partition) return 0;
      return (
        (Math.exp(partition.bestFitness) * (1 + Math.max(0, feature.worth)) ** 3) / (partition.tries + 2) ** 2
      );
    });
    const partition = (value && archive.partitionOf(value)) ?? archive.singles;
    const position = random.pickWeighted(partition.dimensions, (dimension) => {
      const cells = dimension.role === 'noise' ? 0 : (partition.cellsOf.get(dimension)?.length ?? 0);
      return dimension.prior * dimension.asPosition.rate * Math.sqrt(cells);
    });
    partition.tries++;
    const cells = (position && partition.cellsOf.get(position)) ?? [];
    const cell = this.tournament(
      cells,
      ({ feature, tries, fitness }) => (feature?.isStale ? 1000 : 0) + 2 * Math.log2(1 + tries) - fitness,
    );
    return cell && { cell, credit: [milestone?.asMilestone ?? [], position?.asPosition ?? []].flat() };
  }

  private wholeState(): Selected | undefined {
    const cell = this.tournament(this.archive.wholeCells, ({ tries }) => 4 * tries);
    return cell && { cell, credit: [] };
  }

  private rareCode(rare: readonly Cell[]): Selected | undefined {
    const cell = this.random.pickWeighted(rare, ({ tries }) => 1 / (tries + 2) ** 2);
    return cell && { cell, credit: [] };
  }
}
