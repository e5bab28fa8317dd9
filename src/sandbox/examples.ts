import { type Json, MAX_FRAMES, mergeSpans, type StartingSave } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import type { Example, Simulation } from '../contract/simulation.ts';
import { nearest } from '../contract/spelling.ts';
import { demand } from '../contract/validate.ts';
import type { NamedCase } from '../protocol/runner.ts';
import { toBase64 } from '../state/base64.ts';
import { isObject } from '../state/kinds.ts';
import { toJson } from './json.ts';

const KEYS = ['name', 'level', 'seed', 'inputs', 'local', 'save'];

function toCase(simulation: Simulation, example: Example, number: number): NamedCase {
  const { levels, load, loadInto } = simulation;
  demand(isObject(example), `example ${number} must be an object with \`inputs\``);
  const { name = String(number), level = Array.isArray(levels) ? levels[0] : 'default', seed = 0 } = example;
  const { inputs, local, save } = example;
  const subject = `the example ${JSON.stringify(name)}`;
  const json = (value: unknown, field: string): Json =>
    toJson(value, (what, path) => {
      throw new Refusal(
        `${subject} has ${what} at ${[field, ...path].join('.')}; that must be plain JSON data${field === 'save' ? ', or a Uint8Array as a whole' : ''}`,
      );
    });
  for (const key of Object.keys(example).filter((key) => !KEYS.includes(key)))
    demand(!nearest(key, KEYS), `${subject} has \`${key}\`; did you mean \`${nearest(key, KEYS)}\`?`);
  demand(typeof level === 'string', `the \`level\` of ${subject} must be a string`);
  demand(seed === seed >>> 0, `the \`seed\` of ${subject} must be a whole number from 0 to ${2 ** 32 - 1}`);
  demand(
    Array.isArray(inputs) && inputs.length > 0 && inputs.length <= MAX_FRAMES,
    `the \`inputs\` of ${subject} must be an array with an input for each frame, from 1 to ${MAX_FRAMES} of them`,
  );
  demand(save === undefined || load || loadInto, `${subject} starts from a save, so it needs \`load\``);
  const start = (): StartingSave =>
    save instanceof Uint8Array ? { frame: 0, bytes: toBase64(save) } : { frame: 0, data: json(save, 'save') };
  return {
    name: String(name),
    case: {
      level,
      seed,
      ...(local !== undefined && { local: json(local, 'local') }),
      ...(save !== undefined && { save: start() }),
      inputs: mergeSpans(
        Array.from(inputs, (input, at) => ({ frames: 1, input: json(input, `inputs.${at}`) })),
      ),
    },
  };
}

/** The simulation's `examples` as cases. Refuses one that is malformed. */
export async function readExamples(simulation: Simulation): Promise<NamedCase[]> {
  const { examples = [] } = simulation;
  const listed = await Promise.resolve()
    .then(() => (typeof examples === 'function' ? examples.call(simulation) : examples))
    .catch((error) => Promise.reject(new Refusal(`\`examples\` threw ${error}`)));
  demand(Array.isArray(listed), '`examples` must give an array of matches, each with its `inputs`');
  return listed.map((example, at) => toCase(simulation, example, at + 1));
}
