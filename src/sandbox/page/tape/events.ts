import type { Json } from '../../../contract/case.ts';
import type { TargetName, Task } from '../../../contract/tape.ts';
import type { GameWindow } from '../page-window.ts';
import type { TargetNames } from './target-names.ts';

const CROSSINGS = 'down up move over out enter leave';
const each = (prefix: string, stages: string) => stages.replace(/\w+/g, `${prefix}$&`);

/** The events that are recorded where they pass the window, by their classes. A file can choose no other class. */
const TYPES = {
  KeyboardEvent: 'keydown keyup keypress',
  MouseEvent: `${each('mouse', CROSSINGS)} dblclick`,
  PointerEvent: `${each('pointer', `${CROSSINGS} cancel`)} click auxclick contextmenu gotpointercapture lostpointercapture`,
  WheelEvent: 'wheel',
  TouchEvent: each('touch', 'start move end cancel'),
  DragEvent: `drag drop ${each('drag', 'start end enter over leave')}`,
  InputEvent: 'beforeinput input',
  FocusEvent: 'focus blur',
  TransitionEvent: each('transition', 'run start end cancel'),
  AnimationEvent: each('animation', 'start iteration end cancel'),
  Event: `change submit scroll resize orientationchange visibilitychange fullscreenchange pointerlockchange online offline gamepadconnected gamepaddisconnected`,
};

export const EVENT_CLASSES: ReadonlyMap<string, string> = new Map(
  Object.entries(TYPES).flatMap(([name, types]) => types.split(' ').map((type) => [type, name] as const)),
);

const FIELDS =
  `bubbles cancelable key code keyCode charCode which repeat location shiftKey ctrlKey altKey metaKey button buttons
  clientX clientY detail pointerId pointerType isPrimary pressure deltaX deltaY deltaMode inputType data propertyName animationName
  elapsedTime reason wasClean lastEventId`.split(/\s+/);

const TOUCH_LISTS = ['touches', 'targetTouches', 'changedTouches'] as const;

/** A player who shows a password turns its field into one for text, so those are remembered. */
const secretFields = new WeakSet<object>();

/** Whether what is typed there has to stay out of the recording. */
export function isSecret(target: EventTarget): boolean {
  const { type, autocomplete = '' } = target as HTMLInputElement;
  if (type === 'password' || /password|cc-|one-time-code/.test(autocomplete)) secretFields.add(target);
  return secretFields.has(target);
}

export function packEvent(
  event: Event,
  target: EventTarget,
  names: TargetNames,
): Pick<Task, 'event' | 'on' | 'with'> {
  const fields: Record<string, Json> = {};
  const { relatedTarget, data, gamepad } = event as MouseEvent & MessageEvent & GamepadEvent;
  const hides = isSecret(target);
  for (const key of FIELDS) {
    const value = Reflect.get(event, key);
    if (value && typeof value !== 'object' && !(hides && key === 'data')) fields[key] = value;
  }
  if (relatedTarget) fields.relatedTarget = names.of(relatedTarget);
  if (data instanceof ArrayBuffer) fields.bytes = Array.from(new Uint8Array(data));
  if (gamepad) fields.gamepad = { id: gamepad.id, index: gamepad.index, mapping: gamepad.mapping };
  if (event.type === 'input' && 'value' in target) fields.value = hides ? '********' : String(target.value);
  for (const key of 'touches' in event ? TOUCH_LISTS : [])
    fields[key] = Array.from(
      (event as TouchEvent)[key],
      ({ identifier, clientX, clientY, pageX, pageY, target: on }) => ({
        ...{ identifier, clientX, clientY, pageX, pageY, on: names.of(on) },
      }),
    );
  return { event: event.type, on: names.of(target), with: fields };
}

export function unpackEvent(
  window: GameWindow,
  { event: type = '', on, with: fields = {} }: Task,
  names: TargetNames,
): Event {
  const init: Record<string, unknown> = { composed: true, view: window };
  for (const key of FIELDS) init[key] = fields[key];
  init.relatedTarget = fields.relatedTarget && names.find(fields.relatedTarget as TargetName);
  if (Array.isArray(fields.bytes)) init.data = window.Uint8Array.from(fields.bytes).buffer;
  for (const key of TOUCH_LISTS)
    init[key] = Array.from(
      (fields[key] ?? []) as never,
      ({ on: name, ...touch }: TouchInit & { on: TargetName }) => {
        return new window.Touch({ ...touch, target: names.find(name) ?? window.document });
      },
    );
  const ofSender =
    'data' in fields || 'bytes' in fields ? 'MessageEvent' : type === 'close' ? 'CloseEvent' : 'Event';
  const name = typeof on === 'number' ? ofSender : (EVENT_CLASSES.get(type) ?? 'Event');
  const event: Event = new (Reflect.get(window, name))(type, init);
  return fields.gamepad
    ? Object.assign(event, { gamepad: { ...Object(fields.gamepad), axes: [], buttons: [] } })
    : event;
}
