import { Refusal } from '../../contract/refusal.ts';

/** `flag` is the one that opens a window, and `instead` what to do without. */
export function requireDisplay(flag: string, instead: string): void {
  const { DISPLAY, WAYLAND_DISPLAY } = process.env;
  if (process.platform === 'linux' && !DISPLAY && !WAYLAND_DISPLAY)
    throw new Refusal(
      `${flag} needs a display, but neither DISPLAY nor WAYLAND_DISPLAY is set. Run it on a desktop, or ${instead}.`,
    );
}

/** A browser that cannot open a window ends at once, and its last lines say why. */
export function explainNoWindow(error: unknown, flag: string): unknown {
  return /Missing X server|platform failed to initialize/.test(Object(error).message)
    ? new Refusal(
        `${flag} needs a display, but the browser could not open the one that DISPLAY or WAYLAND_DISPLAY names.`,
      )
    : error;
}
