import type { TargetName } from '../../../contract/tape.ts';
import { watchInstances, wrapHotMethod } from '../../patching.ts';
import { type GameWindow, wrapAccessor } from '../page-window.ts';

/** In a path, the step from a host into its shadow tree. */
const SHADOW = -1;

const SOCKETS = ['WebSocket', 'EventSource'];
/** These send events that need not pass the window. */
const SENDERS = [...SOCKETS, 'HTMLMediaElement', 'AudioScheduledSourceNode'];

/** A replayed page has scripts that the player's did not. */
const childrenOf = (parent: ParentNode) =>
  Array.from(parent.children).filter(({ localName }) => localName !== 'script');

/** Gives the targets of events names that mean the same in a replay. */
export class TargetNames {
  /** The types that the page has added a listener for, anywhere. */
  readonly heard = new Set<string>();
  private readonly window: GameWindow;
  private readonly numbers = new WeakMap<object, number>();
  /** Only a replay keeps them, since it has to find them again. */
  private readonly senders: EventTarget[] | undefined;
  private count = 0;

  /** `onSender` hears when the page is about to listen to one of the senders. */
  constructor(window: GameWindow, isReplay: boolean, onSender: (sender: EventTarget, type: string) => void) {
    this.window = window;
    this.senders = isReplay ? [] : undefined;
    const classes = SENDERS.flatMap((name) => Reflect.get(window, name) ?? []);
    const onListen = (target: EventTarget, type: string) => {
      if (!classes.some((Sender) => target instanceof Sender)) return;
      this.number(target);
      onSender(target, type);
    };
    for (const name of SOCKETS) watchInstances<EventTarget>(window, name, (socket) => this.number(socket));
    wrapHotMethod(window.EventTarget.prototype, 'addEventListener', (real, self, args) => {
      this.heard.add(args[0] as string);
      onListen(self as EventTarget, String(args[0]));
      return real.apply(self ?? window, args);
    });
    for (const { prototype } of [...classes, window.HTMLElement]) {
      for (const key of Object.keys(prototype).filter((name) => name.startsWith('on')))
        wrapAccessor<EventTarget>(prototype, key, {
          set(target, _, real) {
            onListen(target, key.slice(2));
            real();
          },
        });
    }
  }

  private number(sender: EventTarget): void {
    if (this.numbers.has(sender)) return;
    this.numbers.set(sender, this.count++);
    this.senders?.push(sender);
  }

  of(target: EventTarget): TargetName {
    if (target === this.window) return 'window';
    const path: number[] = [];
    for (let node = target as Element; !this.numbers.has(target) && node.parentNode; ) {
      const { parentNode } = node;
      path.unshift(childrenOf(parentNode).indexOf(node));
      if (parentNode instanceof this.window.ShadowRoot) path.unshift(SHADOW);
      node = (parentNode instanceof this.window.ShadowRoot ? parentNode.host : parentNode) as Element;
    }
    return this.numbers.get(target) ?? path;
  }

  find(name: TargetName): EventTarget | undefined {
    if (name === 'window') return this.window;
    if (typeof name === 'number') return this.senders?.[name];
    return name.reduce<ParentNode | undefined>(
      (node, step) =>
        node && (step === SHADOW ? ((node as Element).shadowRoot ?? undefined) : childrenOf(node)[step]),
      this.window.document,
    );
  }
}
