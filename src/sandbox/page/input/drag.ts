import type { GameWindow } from '../page-window.ts';
import type { Pointer } from './pointer.ts';

/** One drag of an element that is `draggable`. */
export class Drag {
  private readonly window: GameWindow;
  private readonly pointer: Pointer;
  private readonly source: Element;
  private readonly dataTransfer: DataTransfer;
  private over: Element | undefined;
  private isAccepted = false;

  private constructor(window: GameWindow, pointer: Pointer, source: Element) {
    this.window = window;
    this.pointer = pointer;
    this.source = source;
    this.dataTransfer = new window.DataTransfer();
  }

  /** Nothing if the page refuses it. */
  static start(window: GameWindow, pointer: Pointer, source: Element): Drag | undefined {
    const drag = new Drag(window, pointer, source);
    return drag.send('dragstart', source) ? drag : undefined;
  }

  private send(type: string, target: Element): boolean {
    const { dataTransfer } = this;
    return target.dispatchEvent(
      new this.window.DragEvent(type, { ...this.pointer.init(type), dataTransfer }),
    );
  }

  *move(target: Element): Generator<void> {
    const { over } = this;
    this.over = target;
    this.send('drag', this.source);
    if (target !== over) this.send('dragenter', target);
    if (over && target !== over) this.send('dragleave', over);
    yield;
    this.isAccepted = !this.send('dragover', target);
    yield;
  }

  *end(): Generator<void> {
    if (this.over) this.send(this.isAccepted ? 'drop' : 'dragleave', this.over);
    yield;
    this.send('dragend', this.source);
  }
}
