import type * as fc from 'fast-check';
import type { Commands } from '../../src/properties/commands.ts';
import { register } from './register.ts';
import type { Subject } from './subject.ts';

/** What `propertyTests` gives, for the test file at `url`, but with a subject for each check. */
export function family(url: string) {
  function property<Values extends object>(
    name: string,
    arbitraries: { [Key in keyof Values]: fc.Arbitrary<Values[Key]> },
    check: (values: Values, subject: Subject) => void,
    share = 1,
  ): void {
    register({
      url,
      name,
      declare: (tests, subject, stored) =>
        tests.property<Values>(name, arbitraries, (values) => check(values, subject), { share, stored }),
    });
  }

  function modelProperty<Model extends object, Real>(
    name: string,
    setUp: (subject: Subject) => { model: Model; real: Real },
    commands: Commands<Model, Real>,
    share = 1,
  ): void {
    register({
      url,
      name,
      declare: (tests, subject, stored) =>
        tests.modelProperty(name, () => setUp(subject), commands, { share, stored }),
    });
  }

  /** Holds on a fixed sample. Statistics and distinctness go here, so they cannot fail by chance. */
  function sample(name: string, check: (subject: Subject) => void): void {
    register({ url, name, sample: check });
  }

  return { property, modelProperty, sample };
}
