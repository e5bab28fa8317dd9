/** Module hooks that let Node import what is in an overlay. Vite writes a configuration to a file, and imports that. */

import { readFileSync } from 'node:fs';
import type { LoadHook, ResolveHook } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Overlay, statsOf } from './overlay.ts';

let overlay: Overlay;

export function initialize(folder: string): void {
  overlay = new Overlay(folder);
}

function storedFile(url: string): string | undefined {
  const stored = url.startsWith('file:') && overlay.stored(fileURLToPath(url));
  return stored && statsOf(stored)?.isFile() ? stored : undefined;
}

export const resolve: ResolveHook = async (specifier, context, next) => {
  try {
    return await next(specifier, context);
  } catch (error) {
    const { href = '' } = URL.parse(specifier, context.parentURL) ?? {};
    if (storedFile(href)) return { url: href, shortCircuit: true };
    throw error;
  }
};

export const load: LoadHook = (url, context, next) => {
  const stored = storedFile(url);
  if (!stored) return next(url, context);
  const format =
    context.format ?? (stored.endsWith('.json') ? 'json' : stored.endsWith('.cjs') ? 'commonjs' : 'module');
  return { format, source: readFileSync(stored), shortCircuit: true };
};
