import type { Reporter, Vitest } from 'vitest/node';
import { type GameUsage, PLUGIN_KEY } from '../usage.ts';
import { addCoverage, type IstanbulMap } from './coverage.ts';
import { Reruns } from './reruns.ts';

/** Each project may name the plugin. When vitest restarts, it has a new configuration. */
const attached = new WeakMap<object, Reruns>();

/** Works for all projects, whichever of them has the plugin. */
export async function attach(vitest: Vitest): Promise<void> {
  const { config } = vitest;
  if (attached.has(config)) return;
  const reruns = new Reruns(vitest);
  attached.set(config, reruns);
  vitest.onClose(() => reruns.close());
  (vitest.provide as (key: string, value: unknown) => void)(PLUGIN_KEY, true);

  /** By test file, from its last run. */
  const usages = new Map<string, GameUsage[]>();
  const reporter: Reporter = {
    onTestRunStart() {
      if (config.coverage.cleanOnRerun) usages.clear();
    },
    onTestModuleStart({ moduleId }) {
      usages.delete(moduleId);
    },
    onTestCaseResult(test) {
      const meta = test.meta() as { [PLUGIN_KEY]?: GameUsage };
      const usage = meta[PLUGIN_KEY];
      if (!usage) return;
      // Other reporters would write it out.
      delete meta[PLUGIN_KEY];
      const { moduleId } = test.module;
      const all = [...(usages.get(moduleId) ?? []), usage];
      usages.set(moduleId, all);
      reruns.follow(moduleId, new Map(all.flatMap(({ files }) => files).reverse()));
    },
    onCoverage(map) {
      const { coverageProvider: provider } = vitest as {
        coverageProvider?: { isIncluded?(file: string): boolean };
      };
      const code = [...usages.values()].flat().flatMap((usage) => usage.code);
      addCoverage(map as IstanbulMap, code, (file) => provider?.isIncluded?.(file) ?? true);
    },
  };
  // First, so that the others get the coverage with the games in it.
  config.reporters.unshift(reporter);

  if (config.changed || config.related) await (await import('./related.ts')).relateTests(vitest, reruns);
}
