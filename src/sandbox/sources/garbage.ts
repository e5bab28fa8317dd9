import { type Method, type Realm, wrapClass, wrapMethod } from '../patching.ts';
import type { Probe } from '../probes/probe.ts';
import type { ReadLog } from './read-log.ts';

/** Watches the two ways in which a game can learn of collected garbage. */
export class Garbage {
  private readonly log: ReadLog;
  private readonly probe: Probe | undefined;
  /** While the collector is held: what the present run has referred to weakly. */
  private readonly kept: Set<unknown> | undefined;

  constructor(log: ReadLog, probe: Probe | undefined, isHeld: boolean) {
    this.log = log;
    this.probe = probe;
    this.kept = isHeld ? new Set() : undefined;
  }

  beginRun(): void {
    this.kept?.clear();
  }

  install(realm: Realm): void {
    const { log, probe, kept } = this;
    wrapMethod(realm.WeakRef?.prototype, 'deref', (real, self) => {
      log.note('garbage');
      const target = real.call(self);
      kept?.add(target);
      if (target === undefined) probe?.noteCollected(probe.site('garbage-collection', 'deref'));
      else probe?.survey('garbage-collection', 'deref');
      return target;
    });
    wrapMethod(realm.FinalizationRegistry?.prototype, 'register', (real, self, args) => {
      log.note('garbage');
      kept?.add(args[0]);
      return Reflect.apply(real, self, args);
    });
    if (kept) {
      wrapClass<WeakRefConstructor>(realm, 'WeakRef', {
        construct(Real, args, target) {
          kept.add(args[0]);
          return Reflect.construct(Real, args, target);
        },
      });
    }
    if (!probe) return;
    wrapClass<FinalizationRegistryConstructor>(realm, 'FinalizationRegistry', {
      construct(Real, [callback], target) {
        const site = probe.site('garbage-collection', 'FinalizationRegistry');
        probe.survey('garbage-collection', 'FinalizationRegistry');
        const noting = (value: unknown) => {
          probe.noteCollected(site);
          return (callback as Method)(value);
        };
        return Reflect.construct(Real, [typeof callback === 'function' ? noting : callback], target);
      },
    });
  }
}
