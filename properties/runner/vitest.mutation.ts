import { relative } from 'node:path';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** A mutant's run ends at its first failure. So the file that caught the last mutant goes first, and then the quick ones. */
class LikeliestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const { cache, config } = this.ctx;
    const cost = ({ moduleId }: TestSpecification) => {
      const last = cache.getFileTestResults(`:${relative(config.root, moduleId)}`);
      return last?.failed ? -1 : (last?.duration ?? 0);
    };
    return files.toSorted((a, b) => cost(a) - cost(b));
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
