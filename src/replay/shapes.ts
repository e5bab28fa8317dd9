import { type InputSpan, type Json, MAX_FRAMES, MAX_INPUT_DEPTH } from '../contract/case.ts';
import { Refusal } from '../contract/refusal.ts';
import { nestsDeeperThan } from './data.ts';
import { depthOfView, isView } from './lazy-json.ts';

// These check the type of a value in a parsed file. `parseReplay` puts the file's name before the message.

export type JsonObject = Readonly<Record<string, Json | undefined>>;

export function damaged(what: string): never {
  throw new Refusal(`is damaged: ${what}`);
}

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown, where: string): JsonObject {
  return isObject(value) ? value : damaged(`${where} must be an object`);
}

export function asList(value: unknown, where: string): readonly Json[] {
  return Array.isArray(value) ? value : damaged(`${where} must be an array`);
}

export function asText(value: unknown, where: string): string {
  return typeof value === 'string' ? value : damaged(`${where} must be a string`);
}

export function asTexts(value: unknown, where: string): string[] {
  if (isView(value)) damaged(`${where} is far too long`);
  return asList(value, where).map((item, index) => asText(item, `${where}[${index}]`));
}

export function asInteger(value: unknown, where: string, min: number, max = Infinity): number {
  // Adding 0 turns -0 into 0.
  if (typeof value === 'number' && Number.isInteger(value) && value >= min && value <= max) return value + 0;
  return damaged(`${where} must be a whole number from ${min} ${max === Infinity ? 'up' : `to ${max}`}`);
}

export function checkFrames(frames: number): void {
  if (frames > MAX_FRAMES) throw new Refusal(`holds more than ${MAX_FRAMES} frames, which is the limit`);
}

export function asSpan(frames: unknown, input: Json | undefined, where: string): InputSpan {
  if (input === undefined) damaged(`${where} has no input`);
  const depth = depthOfView(input);
  if (depth === undefined ? nestsDeeperThan(input, MAX_INPUT_DEPTH) : depth > MAX_INPUT_DEPTH) {
    throw new Refusal(
      `has an input, ${where}, that nests more than ${MAX_INPUT_DEPTH} deep, which is the limit`,
    );
  }
  return { frames: asInteger(frames, `the frames of ${where}`, 1), input };
}
