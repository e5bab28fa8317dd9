import type { PagePicture } from '../../contract/page.ts';
import type { ElementNames } from './element-names.ts';
import type { GameWindow } from './page-window.ts';

const UNSHOWN = ['script', 'style', 'noscript', 'template', 'title'];
/** The attributes of an HTML element that change how it looks. Those of an SVG element nearly all do. */
const SHOWN_ATTRIBUTES = ['class', 'style', 'hidden', 'src', 'disabled', 'open'];
const SVG = 'http://www.w3.org/2000/svg';
const NOTHING = {};

const isShown = (element: Element, attribute: string) =>
  element.namespaceURI === SVG ? attribute !== 'id' : SHOWN_ATTRIBUTES.includes(attribute);

/** The address of a blob is random. */
export const withoutBlobIds = (text: string) => text.replace(/blob:[^\s"')]+/g, 'blob');

/** Reads a document's text, and what each frame has changed of its look. A frame that changes nothing costs nothing. */
export class DocumentState {
  /** Whether the last `take` found any change. */
  hasChanged = true;
  private readonly document: Document;
  private readonly names: ElementNames;
  private readonly observer: MutationObserver;
  private records: MutationRecord[] = [];
  private text: PagePicture['text'] | undefined;

  constructor(window: GameWindow, names: ElementNames) {
    this.document = window.document;
    this.names = names;
    this.observer = new window.MutationObserver((records) => {
      for (const record of records) this.records.push(record);
    });
  }

  private readText(): PagePicture['text'] {
    const text: Record<string, string> = {};
    const walker = this.document.createTreeWalker(this.document, NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      const words = (node as Text).data.trim();
      const owner = words && node.parentElement;
      if (!owner || UNSHOWN.includes(owner.localName)) continue;
      const name = this.names.of(owner);
      text[name] = Object.hasOwn(text, name) ? `${text[name]} ${words}` : words;
    }
    return text;
  }

  private readStyles(added: Iterable<Node>, records: readonly MutationRecord[]): PagePicture['styles'] {
    const styles: Record<string, Record<string, string | null>> = {};
    const note = (element: Element, key: string, value = element.getAttribute(key)) => {
      const name = this.names.of(element);
      styles[name] ??= {};
      styles[name][key] = value?.includes('blob:') ? withoutBlobIds(value) : value;
    };
    for (const root of added) {
      if (root.nodeType !== Node.ELEMENT_NODE) continue;
      for (const element of [root as Element, ...Array.from((root as Element).querySelectorAll('*'))]) {
        if (UNSHOWN.includes(element.localName)) continue;
        for (const key of element.getAttributeNames()) if (isShown(element, key)) note(element, key);
      }
    }
    for (const { target, attributeName, removedNodes } of records) {
      if (attributeName !== null && isShown(target as Element, attributeName))
        note(target as Element, attributeName);
      for (const node of Array.from(removedNodes))
        if (node.nodeType === Node.ELEMENT_NODE && !node.isConnected) note(node as Element, 'removed', '');
    }
    return styles;
  }

  /** The first call gives all styles, and later ones those that have been set since. */
  take(): Pick<PagePicture, 'text' | 'styles'> {
    const { document, observer } = this;
    if (this.text === undefined) {
      observer.observe(document, { subtree: true, childList: true, characterData: true, attributes: true });
      this.text = this.readText();
      return { text: this.text, styles: this.readStyles([document.documentElement], []) };
    }
    const records = [...this.records, ...observer.takeRecords()];
    this.hasChanged = records.length > 0;
    if (!this.hasChanged) return { text: this.text, styles: NOTHING };
    this.records = [];
    if (records.some(({ type }) => type !== 'attributes')) this.text = this.readText();
    const added = records.flatMap(({ addedNodes }) => Array.from(addedNodes));
    return { text: this.text, styles: this.readStyles(added, records) };
  }
}
