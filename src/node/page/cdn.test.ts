import { expect, test } from 'vitest';
import { parseCdnAddress } from './cdn.ts';

test.each([
  ['cdn.jsdelivr.net/npm/phaser@3.60.0/dist/phaser.min.js', 'phaser', '3.60.0', 'dist/phaser.min.js', false],
  ['cdn.jsdelivr.net/npm/@scope/tool@%5E2.1.0/+esm', '@scope/tool', '2', '', true],
  ['unpkg.com/kaplay@latest', 'kaplay', '', '', false],
  ['cdnjs.cloudflare.com/ajax/libs/three.js/r128/three.min.js', 'three', '0.128', 'three.min.js', false],
  ['ajax.googleapis.com/ajax/libs/jquery/3.7.1/jquery.min.js', 'jquery', '3.7.1', 'jquery.min.js', false],
  ['code.jquery.com/jquery-3.7.1.min.js', 'jquery', '3.7.1', '', false],
  ['pixijs.download/v8.x/pixi.min.js', 'pixi.js', '8', 'pixi.min.js', false],
  ['esm.sh/three@0.160/addons/a.js', 'three', '0.160', 'addons/a.js', true],
  ['cdn.skypack.dev/matter-js', 'matter-js', '', '', true],
])('%s names a package', (address, name, version, path, isModule) => {
  expect(parseCdnAddress(`https://${address}`)).toEqual({ name, version, path, isModule });
});

test.each(['https://example.com/three.js', 'https://cdn.jsdelivr.net/gh/a/b.js', 'game.js'])(
  '%s names none',
  (address) => expect(parseCdnAddress(address)).toBeUndefined(),
);
