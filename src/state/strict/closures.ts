import { isNative } from '../hidden.ts';
import { kindOf } from '../kinds.ts';

/** What is known of the user's functions. A sandbox sets this where it runs instrumented code. */
export const closures = {
  isUsers: (_code: object) => false,
  /** Whether it has variables of a function around it. */
  isClosure: (_code: object) => false,
  variablesOf: (_closure: object): Record<string, unknown> => ({}),
  /** The names of the fields in which the user's code keeps readings of a clock. */
  timings: new Set<string>(),
};

/** Whether it is the engine's, or of a library's class. A closure is where a game puts its meshes and its sockets. */
export function isForeign(object: object): boolean {
  for (let owner = Object.getPrototypeOf(object); owner; owner = Object.getPrototypeOf(owner)) {
    const type: unknown = Object.getOwnPropertyDescriptor(owner, 'constructor')?.value;
    if (typeof type === 'function' && !closures.isUsers(type) && !isNative(type)) return true;
  }
  return kindOf(object) === 'Object' && Object.prototype.toString.call(object) !== '[object Object]';
}
