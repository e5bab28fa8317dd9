import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Engine } from '../../src/node/engines/engine.ts';
import { engineOrSkip, TEST_ENGINES } from './available.ts';

const dir = mkdtempSync(join(tmpdir(), 'helio test é '));
afterAll(() => rmSync(dir, { recursive: true }));
let count = 0;

function start(engine: Engine, source: string) {
  const file = join(dir, `bundle #${++count}.mjs`);
  writeFileSync(file, source);
  const beats: string[] = [];
  const running = engine.start(file, (text) => beats.push(text));
  onTestFinished(running.close);
  return { ...running, beats };
}

// Evaluates what follows a `=`, and echoes anything else.
const EVALUATOR = `
  helioBeat('loading');
  console.log('{"kind":"fatal","text":"printed"}');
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
  it('answers many calls in one process, then beats from an endless loop and closes', async (context) => {
    const engine = await engineOrSkip(name, context);
    const { call, close, beats } = start(engine, EVALUATOR);

    const awkward = '\ufeffa\0b\n\r\u2028 é 🎲 \ud800 "\\';
    expect(await Promise.all([call(awkward), call(''), call('=globalThis.n = 1')])).toEqual([
      awkward,
      '',
      '1',
    ]);
    const slow = call('=new Promise((resolve) => setTimeout(resolve, 20, ++n))');
    expect([await call('=++n'), await slow]).toEqual(['3', '2']);
    await expect(call('=null.x')).rejects.toThrow(SIGNATURES[engine.family]);
    await expect(call('=(function f() { f(); f(); })()')).rejects.toThrow(/stack|recursion/);
    expect(await call('=(function f(n) { return n && 1 + f(n - 1); })(5000)')).toBe('5000');
    const large = `${'x'.repeat(997)}é🎲`.repeat(20_000);
    expect((await call(large)) === large).toBe(true);

    const hung = expect(call('=helioBeat("stuck"); for (;;);')).rejects.toThrow(`${engine.label} was closed`);
    await vi.waitFor(() => expect(beats).toEqual(['loading', 'stuck']), { timeout: 60_000 });
    await close();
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

it.for(['chromium', 'firefox'] as const)('%s reports a page that has gone', async (name, context) => {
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
    return Promise.all(expressions.map((expression) => call(`=${expression}`)));
  };
  expect(await results('quickjs')).toEqual(await results('node'));
});
