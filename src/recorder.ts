/** `helio-verify/recorder`: records the page that it is the first script of. The build makes one classic script of it. */
import { RECORDER_GLOBAL } from './contract/tape.ts';
import { type RecordingOptions, TapeRecorder } from './sandbox/page/tape/tape-recorder.ts';

declare global {
  const helioRecorder: {
    /** The recording so far, to be saved as a file. Recording goes on. */
    text(options?: RecordingOptions): string;
  };
}

// A server that renders the page has no window. A page that is being checked has a recorder already, which records nothing.
if (typeof window === 'object' && !(RECORDER_GLOBAL in window)) {
  const recorder = new TapeRecorder(window);
  Reflect.set(window, RECORDER_GLOBAL, { text: recorder.text.bind(recorder) });
}
