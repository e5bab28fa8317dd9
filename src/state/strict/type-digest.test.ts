import { observable } from 'mobx';
import { afterEach, describe, expect, test } from 'vitest';
import { CellWriter } from '../cell-writer.ts';
import { Digester } from '../digester.ts';
import { specialise } from '../fast/specialise.ts';
import { compileIgnore } from '../ignore.ts';
import { reading } from '../parts.ts';
import { snapshot } from '../snapshot.ts';
import { withoutBookkeeping } from './collections.ts';
import { diffExpanded } from './diff.ts';
import { expand } from './expand.ts';
import { TypeDigest } from './type-digest.ts';

class Sword {
  count = 1;
}
class Shield {
  count = 1;
}
class Hand extends Array {}
function heal() {}
function hurt() {}

function digests(digester, state, types = new TypeDigest()) {
  const words = new Uint32Array(2);
  digester.write(state, words, 0, types);
  return { visible: words.join(), types: `${types.low} ${types.high}` };
}

const accelerated = (ignore?) => new Digester({ ignore, accelerator: specialise(new CellWriter(), 1) });

function differences(a, b, ignore?) {
  const [expected, actual] = [a, b].map((state) => snapshot(expand(state, compileIgnore(ignore)).copy));
  return diffExpanded(expected, actual, 9).differences.map((found) => [
    found.path,
    found.expected,
    found.actual,
  ]);
}

describe.each([
  ['generic', (ignore?) => new Digester({ ignore })],
  ['specialised', accelerated],
])('on the %s path', (_, create) => {
  test.each([
    [new Sword(), new Shield(), 'item', 'Sword', 'Shield'],
    [new Sword(), { count: 1 }, 'item', 'Sword', 'Object'],
    [heal, hurt, 'item', 'heal', 'hurt'],
    [heal.bind(null), hurt.bind(null), 'item', 'bound heal', 'bound hurt'],
    [() => 1, () => 2, 'item', '() => 1', '() => 2'],
    [Object.create({ hp: 1 }), Object.create({ hp: 2 }), 'item.hp', '1', '2'],
    [Object.create({ use: heal }), Object.create({ use: hurt }), 'item.use', 'heal', 'hurt'],
    [new Map([['a', new Sword()]]), new Map([['a', new Shield()]]), 'item.a', 'Sword', 'Shield'],
    [new Hand(), [], 'item', '{ "(class)": Hand }', '[]'],
  ])('only the second digest tells two states apart, unless ignored (%#)', (a, b, path, expected, actual) => {
    const states = [{ item: a }, { item: b }];
    const digester = create();
    const [first, second] = states.map((state) => digests(digester, state));
    expect(first.visible).toBe(second.visible);
    expect(first.types).not.toBe(second.types);
    expect(differences(...states)).toEqual([[path, expected, actual]]);
    expect(digests(create([path]), states[0])).toEqual(digests(create([path]), states[1]));
    expect(differences(...states, [path])).toEqual([]);
  });

  test('it counts where each class is', () => {
    const [a, b] = [new Sword(), new Shield()];
    expect(digests(create(), [a, b]).types).not.toBe(digests(create(), [b, a]).types);
  });

  test('what each world makes for itself is equal', () => {
    const world = () => {
      class Unit {
        think = () => this;
        act = heal.bind(this);
      }
      return [new Unit(), Object.create({ hp: 1, run() {} })];
    };
    expect(digests(create(), world())).toEqual(digests(create(), world()));
  });

  test('an inherited field counts as it is now, and not when it is shadowed', () => {
    const defaults = { hp: 1 };
    const [heir, owner] = [Object.create(defaults), Object.assign(Object.create(defaults), { hp: 5 })];
    const [digester, types] = [create(), new TypeDigest()];
    const before = [heir, owner].map((state) => digests(digester, state, types));
    defaults.hp = 2;
    expect(digests(digester, heir, types)).not.toEqual(before[0]);
    expect(digests(digester, owner, types)).toEqual(before[1]);
  });

  test('plain data is not heard of', () => {
    const types = new TypeDigest();
    digests(create(), { list: [{ x: 1 }, { x: null }], name: 'a' }, types);
    expect(types.heard).toBe(false);
  });

  test.each([
    [new WeakMap()],
    [Symbol()],
    [{ [Symbol('hp')]: 1 }],
    [new Function('return new (class { #a; b = 1 })()')()],
  ])('hidden state is noticed in the frame that has it (%#)', (hidden) => {
    const [digester, types] = [create(), Object.assign(new TypeDigest(), { looksForUnseen: true })];
    const found = [[{}], [hidden], [new Sword()]].map(
      (state) => digests(digester, state, types) && types.foundHidden,
    );
    expect(found).toEqual([false, true, false]);
  });
});

test.each([false, true])(
  'both paths give one second digest, wherever the buffer is flushed (cyclic: %s)',
  (cyclic) => {
    const state = Array.from({ length: 3000 }, (_, at) =>
      [new Sword(), { use: heal, name: 'x'.repeat(at % 13) }, Hand.of(hurt), Object.create({ at })].at(
        at % 4,
      ),
    );
    if (cyclic) state.push(state);
    const digester = accelerated(['*.at']);
    for (const _ of ['cold', 'hot'])
      expect(digests(digester, state)).toEqual(digests(new Digester({ ignore: ['*.at'] }), state));
  },
);

describe('MobX', () => {
  afterEach(() => Object.assign(reading, { substitute: undefined }));
  const store = (hp) => [observable.map({ hp }), observable.set([1]), observable.box(2)];

  test('is compared by its contents in checks', () => {
    reading.substitute = withoutBookkeeping;
    const digester = accelerated();
    expect(digests(digester, store(1))).toEqual(digests(digester, store(1)));
    expect(digests(digester, store(1)).visible).not.toBe(digests(digester, store(2)).visible);
    expect(digests(digester, store(1)).visible).toBe(
      digests(digester, [new Map([['hp', 1]]), new Set([1]), { value: 2 }]).visible,
    );
  });

  test('keeps its stored digest', () => {
    const [box] = store(1).slice(-1);
    expect(digests(accelerated(), box).visible).toBe(digests(new Digester(), { ...box }).visible);
  });
});
