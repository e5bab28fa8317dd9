/** A JavaScript engine that is installed and can be started. */
export interface Engine {
  /** As the user asked for it: `bun`, or a path. */
  readonly name: string;
  /** With its version: `Bun 1.5.0`. */
  readonly label: string;
  readonly family: 'V8' | 'JavaScriptCore' | 'SpiderMonkey' | 'QuickJS';
  /** What to bundle for. */
  readonly platform: 'node' | 'browser';
  /**
   * Returns at once. The bundle is one ES module that sets `globalThis.helioHandle` to a function from a
   * string to a promise of one. It may call `globalThis.helioBeat(text)`, which reaches `onBeat` even if
   * the engine never returns to its event loop.
   */
  start(bundleFile: string, onBeat: (text: string) => void): EngineProcess;
}

export interface EngineProcess {
  /** Waits for the bundle to load. Rejects if that fails, if the handler throws, or if the process ends. */
  call(message: string): Promise<string>;
  /** Ends the process, whatever it is doing, and removes its files. Never rejects. */
  close(): Promise<void>;
}

export type EngineStatus =
  | { readonly name: string; readonly found: true; readonly engine: Engine; readonly path?: string }
  | { readonly name: string; readonly found: false; readonly howToGet: string };
