// A reducer. `step` has to change the world in place, so the state is wrapped in an object. An immutable state is its own save.
import * as fc from 'fast-check';
import { defineSimulation } from 'helio-verify';

type Action = { type: 'wait' } | { type: 'earn'; gold: number };
type State = { readonly turn: number; readonly gold: number };

function reduce({ turn, gold }: State, action: Action): State {
  return { turn: turn + 1, gold: action.type === 'earn' ? gold + action.gold : gold };
}

export default defineSimulation({
  name: 'bank',
  input: fc.oneof<fc.Arbitrary<Action>[]>(
    fc.constant({ type: 'wait' }),
    fc.record({ type: fc.constant('earn'), gold: fc.nat(9) }),
  ),
  create: () => ({ state: { turn: 0, gold: 0 } as State }),
  step(box, action) {
    box.state = reduce(box.state, action);
  },
  observe: (box) => box.state,
  save: (box) => box.state,
  load: (state) => ({ state }),
});
