import { basename } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The files that are slow once the kernel is instrumented, the slowest last. */
const SLOW = ['paths', 'hunt', 'streams', 'saves', 'wild-isle', 'clamp', 'replay'];

/** vitest keeps a file's result until it runs again, so only a new one says anything about the last mutant. */
const seen = new WeakSet<object>();

/**
 * A mutant's run ends at its first failure, and vitest would start with the slow files. Here the file that caught
 * the last mutant goes first, unless it is the slowest, and then the quick ones.
 */
class LikeliestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const ranked = files.map((file) => {
      const name = basename(file.moduleId, '.test.ts');
      const last = this.ctx.cache.getFileTestResults(`:properties/${name}.test.ts`) ?? { failed: false };
      const goesFirst = last.failed && !seen.has(last) && name !== SLOW.at(-1);
      seen.add(last);
      return { file, rank: goesFirst ? -2 : SLOW.indexOf(name) };
    });
    return ranked.sort((a, b) => a.rank - b.rank).map(({ file }) => file);
  }
}

/** The property suite alone, as Stryker runs it. Stryker has a time limit of its own. */
export default defineConfig({
  test: {
    include: ['properties/**/*.test.ts'],
    isolate: false,
    testTimeout: 0,
    sequence: { sequencer: LikeliestFirst },
  },
});
