import type { Json } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import {
  HASH_EVERY_US,
  type ServerAnswer,
  TAPE_LIMITS,
  type TapedSource,
  type TapeStart,
  type Task,
} from '../contract/tape.ts';
import { asInteger, asList, asObject, asText, asTexts, damaged } from './shapes.ts';

const LONGEST_US = TAPE_LIMITS.hours * 3600e6;
const UINT32 = 2 ** 32 - 1;

function readTarget(value: Json, where: string): NonNullable<Task['on']> {
  if (value === 'window') return value;
  if (!Array.isArray(value)) return asInteger(value, where, 0);
  return Array.from(value, (step, at) => asInteger(step, `${where}[${at}]`, -1));
}

function readTask(value: unknown, where: string): Task {
  const task = asObject(value, where);
  const { frame, on, reads } = task;
  const read = <Value>(key: string, as: (value: Json, where: string) => Value) =>
    task[key] !== undefined && { [key]: as(task[key], `${where}.${key}`) };
  const number = (key: string) => read(key, (given, place) => asInteger(given, place, 0, UINT32));
  if (frame !== undefined && (typeof frame !== 'number' || Math.abs(frame) > LONGEST_US))
    damaged(`${where}.frame must be a number of microseconds`);
  if (task.event !== undefined && on === undefined) damaged(`${where} is an event with no target`);
  if (reads !== undefined && asList(reads, `${where}.reads`).length % 3 !== 0)
    damaged(`${where}.reads must have three items for each value`);
  return {
    after: asInteger(task.after, `${where}.after`, 0, LONGEST_US),
    ...{
      ...number('timer'),
      ...number('observer'),
      ...number('file'),
      ...number('drawn'),
      ...number('text'),
    },
    ...{ ...read('event', asText), ...read('failed', asText), ...read('on', readTarget) },
    ...{ ...read('frame', Number), ...read('with', asObject), ...read('reads', asList) },
  };
}

export function readTasks(value: unknown, where: string): Task[] {
  const list = asList(value, where);
  if (list.length > TAPE_LIMITS.tasks)
    throw new Refusal(`holds more than ${TAPE_LIMITS.tasks} tasks, which is the limit`);
  const tasks = Array.from(list, (task, at) => readTask(task, `${where}[${at}]`));
  if (tasks.reduce((sum, { after }) => sum + after, 0) > LONGEST_US)
    throw new Refusal(`lasts more than ${TAPE_LIMITS.hours} hours, which is the limit`);
  return tasks;
}

/** With no hashes to compare, any page would replay a recording "as it was played". */
export function requireHashes(tasks: readonly Task[], isCutOff: boolean): void {
  let [sinceUs, overdue] = [0, 0];
  for (const { after, drawn, text } of tasks) {
    sinceUs += after;
    if (drawn !== undefined && text !== undefined) [sinceUs, overdue] = [0, 0];
    else if (sinceUs > HASH_EVERY_US.other && ++overdue > 3) break;
  }
  if (overdue > 3 || (!isCutOff && tasks.at(-1)?.text === undefined))
    damaged('its tasks lack the hashes of what the player saw');
}

function readSource(value: Json, at: number): TapedSource | null {
  if (value === null) return null;
  const [kind, name] = asTexts(value, `tape.sources[${at}]`);
  return kind && name ? [kind, name] : damaged(`tape.sources[${at}] must be a kind and a name`);
}

function readAnswer([request, value]: [string, unknown]): [string, ServerAnswer] {
  const where = 'each of tape.answers';
  const { status, json } = asObject(value, where);
  const body = json !== undefined && { json: asText(json, `the json of ${where}`) };
  return [request, { status: asInteger(status, `the status of ${where}`, 200, 599), ...body }];
}

/** The key `tape` of a recording, or of a case that comes from one. */
export function readTapeStart(value: Json | undefined): TapeStart {
  const {
    address,
    isSetUp,
    hasTouch,
    random,
    heldRandom,
    sources,
    answers,
    timers,
    filesOfLoad = 0,
    files = UINT32,
    lead = [],
  } = asObject(value, '"tape"');
  if (typeof address !== 'string' || !/^($|[?#])/.test(address))
    return damaged('tape.address must be a query or a hash');
  return {
    ...{ address, isSetUp: isSetUp === true, hasTouch: hasTouch === true, timers: timers !== false },
    ...(random !== undefined && { random: asInteger(random, 'tape.random', 0, UINT32) }),
    ...(heldRandom !== undefined && { heldRandom: asInteger(heldRandom, 'tape.heldRandom', 0, UINT32) }),
    sources: Array.from(asList(sources, 'tape.sources'), readSource),
    answers: Object.fromEntries(Object.entries(asObject(answers, 'tape.answers')).map(readAnswer)),
    filesOfLoad: asInteger(filesOfLoad, 'tape.filesOfLoad', 0, UINT32),
    files: asInteger(files, 'tape.files', 0, UINT32),
    lead: Array.from(asList(lead, 'tape.lead'), (tasks, at) => readTasks(tasks, `tape.lead[${at}]`)),
  };
}
