// Runs inside QuickJS, which has the language and nothing else: adds the globals that games and their
// libraries take for granted, then loads the bundle.
import { TextDecoder, TextEncoder } from '@exodus/bytes/encoding.js';
import { serve } from '../serve.ts';
import { structuredClone } from './clone.ts';
import type { Bridge, Service } from './process.entry.ts';
import { createTimers } from './timers.ts';

const CONSOLE_METHODS =
  'assert clear count countReset debug dir error group groupCollapsed groupEnd info log table time timeEnd timeLog trace warn';

const bridge: Bridge = Reflect.get(globalThis, 'helioBridge');
Reflect.deleteProperty(globalThis, 'helioBridge');
const { parse, stringify } = JSON;

const ask = (name: Service, ...args: unknown[]) => parse(bridge.call(stringify([name, ...args])));

// The import that this starts is only a queued job, so the globals below are in place before it.
const server = serve(bridge.bundleUrl, bridge.write);
const timers = createTimers((id, delayMs) => ask('startTimer', id, delayMs), server.uncaught);
bridge.receive = server.receive;
bridge.fireTimer = (id) => timers.fire(Number(id));

Object.assign(globalThis, timers.globals, {
  TextDecoder,
  TextEncoder,
  atob: (text: string) => ask('atob', String(text)),
  btoa: (bytes: string) => ask('btoa', String(bytes)),
  self: globalThis,
  console: Object.fromEntries(CONSOLE_METHODS.split(' ').map((method) => [method, () => {}])),
  performance: { timeOrigin: Date.now() - ask('now'), now: () => ask('now') },
  structuredClone,
});
