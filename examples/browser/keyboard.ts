import type { IsleInput } from 'helio-verify/isle';

/** By position, so that WASD is where it should be on any layout. */
const KEYS = {
  left: ['ArrowLeft', 'KeyA'],
  right: ['ArrowRight', 'KeyD'],
  up: ['ArrowUp', 'KeyW'],
  down: ['ArrowDown', 'KeyS'],
};

/** Returns a function that reads the keys held right now. */
export function watchKeyboard(): () => IsleInput {
  const held = new Set<string>();
  addEventListener('keydown', (event) => {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (isShortcut || !Object.values(KEYS).flat().includes(event.code)) return;
    event.preventDefault();
    held.add(event.code);
  });
  addEventListener('keyup', (event) => held.delete(event.code));
  // A key let go in another window sends nothing here.
  addEventListener('blur', () => held.clear());

  const isHeld = (codes: string[]) => (codes.some((code) => held.has(code)) ? 1 : 0);
  return () => ({ dx: isHeld(KEYS.right) - isHeld(KEYS.left), dz: isHeld(KEYS.down) - isHeld(KEYS.up) });
}
