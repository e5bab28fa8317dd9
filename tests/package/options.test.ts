import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { CHECK, RECORD, REPLAY } from '../../src/options/tables.ts';
import { helio, project, ROOT } from '../verifier/project.ts';

/** Asks TypeScript's language server, as an editor does. */
function openEditor() {
  const server = spawn(process.execPath, [join(ROOT, 'node_modules/typescript/bin/tsc'), '--lsp', '--stdio']);
  onTestFinished(() => void server.stdin.end());
  const waiting = new Map();
  const send = (message) => {
    const text = JSON.stringify({ jsonrpc: '2.0', ...message });
    server.stdin.write(`Content-Length: ${Buffer.byteLength(text)}\r\n\r\n${text}`);
  };
  let unread = Buffer.alloc(0);
  server.stdout.on('data', (chunk) => {
    unread = Buffer.concat([unread, chunk]);
    for (;;) {
      const [head, length] = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString('latin1')) ?? [];
      if (!head || unread.length < head.length + Number(length)) return;
      const { id, method, result } = JSON.parse(unread.subarray(head.length, head.length + Number(length)));
      unread = unread.subarray(head.length + Number(length));
      if (!method) waiting.get(id)(result);
      else if (id !== undefined) send({ id, result: null });
    }
  });
  const ask = (method, params) =>
    new Promise((resolve) => send({ id: waiting.set(waiting.size + 1, resolve).size, method, params }));
  return { ask, tell: (method, params) => send({ method, params }) };
}

test.each([
  ['check', CHECK],
  ['record', RECORD],
  ['replay', REPLAY],
])('an editor and the help tell of each option of `%s`', async (command, table) => {
  const { folder, write } = project();
  const keys = Object.keys(table);
  const from = JSON.stringify(join(ROOT, 'dist/index.js'));
  const text = `import { ${command} } from ${from}; ${command}('game.ts', {\n${keys.map((key) => `${key}: undefined,\n`).join('')}});`;
  const uri = pathToFileURL(write('use.ts', text)).href;
  const { ask, tell } = openEditor();
  await ask('initialize', { processId: process.pid, rootUri: pathToFileURL(folder).href, capabilities: {} });
  tell('initialized', {});
  tell('textDocument/didOpen', { textDocument: { uri, languageId: 'typescript', version: 1, text } });
  const help = (await helio(ROOT, command, '--help')).stdout.replace(/\s+/g, ' ');
  for (const [at, key] of keys.entries()) {
    const position = { line: at + 1, character: 1 };
    const { contents } = await ask('textDocument/hover', { textDocument: { uri }, position });
    expect(contents.value, key).toMatch(/[A-Z][a-z]* .*\.\s*$/s);
    const { default: usual, help: line } = table[key];
    if (usual === undefined) continue;
    expect(contents.value.replaceAll('`', '')).toContain(`Default: ${usual}`);
    expect(help).toContain(`${line} (default: ${usual}`);
  }
});
