import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { Malformed } from '../../src/contract/refusal.ts';
import { connectTo, type Engine } from '../../src/node/engines/engine.ts';
import { runtimeEngine } from '../../src/node/engines/runtimes.ts';
import { engineOrSkip, TEST_ENGINES } from './available.ts';

const dir = mkdtempSync(join(tmpdir(), 'helio test é '));
afterAll(() => rmSync(dir, { recursive: true }));
let count = 0;

function start(engine: Engine, source: string) {
  const file = join(dir, `bundle #${++count}.mjs`);
  writeFileSync(file, source);
  const connection = connectTo(engine, file);
  onTestFinished(() => connection.close());
  return { connection, call: (request) => connection.ask(request) };
}

// Evaluates what follows a `=`, and echoes anything else.
const EVALUATOR = `
  helioHeartbeat({ hook: 'import', frame: 1, script: 0 });
  console.log('{"type":"fatal","text":"printed"}');
  console.error('noise');
  await new Promise((resolve) => setTimeout(resolve, 1));
  globalThis.helioHandle = async (text) => (text[0] === '=' ? String(await (0, eval)(text.slice(1))) : text);`;

const SIGNATURES = {
  V8: 'Cannot read properties of null',
  JavaScriptCore: 'null is not an object',
  SpiderMonkey: 'of null',
  QuickJS: "cannot read property 'x' of null",
};

describe.each(TEST_ENGINES)('%s', (name) => {
  it('answers many calls in one process, then sends a heartbeat from an endless loop and closes', async (context) => {
    const engine = await engineOrSkip(name, context);
    const { call, connection } = start(engine, EVALUATOR);

    const awkward = '\ufeffa\0b\n\r\u2028 é 🎲 \ud800 "\\';
    for (const value of [awkward, '', [-0, Number.NaN, Uint32Array.of(7)]])
      expect(await call(value)).toEqual(value);
    expect(connection.position.frame).toBe(1);
    expect(await call('=globalThis.n = 1')).toBe('1');
    const slow = call('=new Promise((resolve) => setTimeout(resolve, 20, ++n))');
    await expect(call('=++n')).rejects.toThrow('has not been answered');
    expect([await slow, await call('=++n')]).toEqual(['2', '3']);
    await expect(call('=throw Object.assign(new Error("no"), { name: "Refusal" })')).rejects.toThrow(
      Malformed,
    );
    expect(await call('=try { null.x } catch (e) { e }')).toContain(SIGNATURES[engine.family]);
    expect(await call('=try { (function f() { f(); f(); })() } catch (e) { e }')).toMatch(/stack|recursion/);
    expect(await call('=(function f(n) { return n && 1 + f(n - 1); })(5000)')).toBe('5000');
    const large = `${'x'.repeat(997)}é🎲`.repeat(20_000);
    expect((await call(large)) === large).toBe(true);

    const hung = expect(call('=helioHeartbeat({ frame: 2 }); for (;;);')).rejects.toThrow(
      `${engine.label} was closed`,
    );
    await vi.waitFor(() => expect(connection.position.frame).toBe(2), { timeout: 60_000 });
    await connection.close();
    await hung;
    await expect(call('more')).rejects.toThrow('was closed');
  });

  it("gives the engine's own words for a bundle that does not load", async (context) => {
    const { call } = start(await engineOrSkip(name, context), 'await 0; missingGlobal.start();');
    await expect(call('')).rejects.toThrow(/could not load the code: ReferenceError: .*missingGlobal/);
    await expect(call('')).rejects.toThrow('missingGlobal');
  });

  it('fails the call when a timer throws', async (context) => {
    const { call } = start(await engineOrSkip(name, context), EVALUATOR);
    const late = '=new Promise(() => setTimeout(() => { throw new Error("late"); }))';
    await expect(call(late)).rejects.toThrow('uncaught error: Error: late');
  });
});

describe.each(['node', 'bun', 'quickjs'] as const)('%s', (name) => {
  it.for([
    ['a syntax error', 'let = = 1;', /could not load the code: .*(Syntax|Unexpected|building)/],
    ['a handler that throws', 'globalThis.helioHandle = () => null.x;', /threw: TypeError/],
    ['no handler', 'export {};', /did not set globalThis.helioHandle/],
    ['an import that it lacks', 'import "node:absent";', /could not load the code: .*absent/],
  ] as const)('reports %s', async ([, source, message], context) => {
    await expect(start(await engineOrSkip(name, context), source).call('')).rejects.toThrow(message);
  });
});

it.for(['node', 'bun'] as const)('%s reports an exit, with what was printed', async (name, context) => {
  const { call } = start(await engineOrSkip(name, context), EVALUATOR);
  await expect(call('=process.exit(7)')).rejects.toThrow(/exited with status 7, after printing: .*noise/);
});

it('reports an engine that cannot start, and a line that is no message', async (context) => {
  const absent = runtimeEngine('gone', join(dir, 'absent'), 'Node', '1');
  await expect(start(absent, EVALUATOR).call('')).rejects.toThrow(/^Node 1 could not start: .*ENOENT/);
  const { call } = start(await engineOrSkip('node', context), EVALUATOR);
  await expect(call('=process.getBuiltinModule("fs").writeSync(3, "oops\\n")')).rejects.toThrow(
    'sent something unreadable: oops',
  );
});

it.for(['chromium', 'firefox'])('%s reports a page that has gone', async (name, context) => {
  const { call } = start(await engineOrSkip(name, context), EVALUATOR);
  await expect(call('=new Promise(() => location.reload())')).rejects.toThrow('lost its page');
});

it('QuickJS has the globals that Node has, and they do the same', async (context) => {
  const expressions = [
    'new TextEncoder().encode("aé🎲\\ud800\\0")',
    'JSON.stringify([0, 1, 2, 3, 6, 7].map((n) => new TextEncoder().encodeInto("aé🎲", new Uint8Array(n))))',
    'new TextDecoder().decode(new Uint8Array([9, 239, 187, 191, 97, 0, 255, 195, 169]).subarray(1))',
    'new TextDecoder("utf-16le").decode(new Uint16Array(20000).fill(955).buffer)',
    '{ const d = new TextDecoder(); d.decode(Uint8Array.of(195), { stream: true }) + d.decode(Uint8Array.of(169)) }',
    'try { new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(255)) } catch (e) { e instanceof TypeError }',
    'btoa("\\0\\xff") + atob("AP8=")',
    'try { atob("*") } catch (e) { e.name }',
    'structuredClone(new Map([[1, new Set([2n])]])).get(1).has(2n)',
    'performance.now() > 0',
    `new Promise((resolve) => {
      const log = [];
      clearTimeout(setTimeout(() => log.push('cleared')));
      const id = setInterval((word) => log.push(word) === 3 && (clearInterval(id), setTimeout(resolve, 9, log)), 1, 'tick');
      queueMicrotask(() => log.push('microtask'));
    })`,
  ];
  const results = async (name: 'node' | 'quickjs') => {
    const { call } = start(await engineOrSkip(name, context), EVALUATOR);
    const values = [];
    for (const expression of expressions) values.push(await call(`=${expression}`));
    return values;
  };
  expect(await results('quickjs')).toEqual(await results('node'));
});
