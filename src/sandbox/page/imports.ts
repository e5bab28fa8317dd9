import { IMPORT_GLOBAL } from '../../protocol/experiment.ts';
import type { Arrivals } from './arrivals.ts';
import { define, type GameWindow, nextTurn } from './page-window.ts';

type Import = (...args: unknown[]) => Promise<unknown>;

/**
 * Begins each `import()` only in its turn, since the browser runs a module as soon as it has it. A module's top-level
 * `await` may need later results or frames, so the wait ends once its code runs.
 *
 * Gives a function to call when one of the user's scripts begins. A library's module shows itself by starting some work.
 */
export function watchImports(window: GameWindow, arrivals: Arrivals): () => void {
  let onModuleRuns = () => {};

  async function load(start: () => Promise<unknown>, resolve: (imported: unknown) => void) {
    // What is left of the page's microtasks is not the module's code.
    await nextTurn();
    const imported = start();
    await new Promise<void>((stopWaiting) => {
      onModuleRuns = stopWaiting;
      imported.then(() => stopWaiting(), stopWaiting);
    });
    await nextTurn();
    return () => resolve(imported);
  }

  define(window, {
    [IMPORT_GLOBAL]:
      (real: Import) =>
      (...args: unknown[]) =>
        new window.Promise((resolve) =>
          arrivals.startInTurn('import', () => load(() => real(...args), resolve)),
        ),
  });
  const onCodeRuns = () => {
    if (!window.event && !window.document.currentScript) onModuleRuns();
  };
  arrivals.onStart.add(onCodeRuns);
  return onCodeRuns;
}
