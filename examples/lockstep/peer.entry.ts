// What an engine loads. The first message is the peer's options, and each later one a packet.
import { play } from './peer.ts';

let peer: ReturnType<typeof play> | undefined;

Object.assign(globalThis, {
  async helioHandle(message: string): Promise<string> {
    const received = JSON.parse(message);
    peer ??= play(received);
    return JSON.stringify(peer.next(received).value);
  },
});
