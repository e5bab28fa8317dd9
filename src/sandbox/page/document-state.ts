import type { PagePicture } from '../../contract/page.ts';
import type { ElementNames } from './element-names.ts';
import { forEachRoot, type GameWindow } from './page-window.ts';
import { type UnobservedChange, watchRulesAndScrolling, watchUnobserved } from './unobserved-changes.ts';

const UNSHOWN = ['script', 'noscript', 'template'];
const OBSERVED = { subtree: true, childList: true, characterData: true, attributes: true };
const NOTHING = {};

const isElement = (node: Node): node is Element => node.nodeType === Node.ELEMENT_NODE;

/** At the top of a shadow tree, that is its host. */
const parentOf = (node: Node): Element | undefined =>
  node.parentElement ?? (node.parentNode as ShadowRoot | null)?.host;

/** The address of a blob is random. */
export const withoutBlobIds = (text: string) => text.replace(/blob:[^\s"')]+/g, 'blob');

/** Reads a document's text, and what each frame has changed of its look. A frame that changes nothing costs nothing. */
export class DocumentState {
  private readonly document: Document;
  private readonly names: ElementNames;
  private readonly observer: MutationObserver;
  /** By host. Closed ones too. */
  private readonly shadowRoots = new Map<Element, ShadowRoot>();
  private readonly records: MutationRecord[] = [];
  private readonly unobserved: UnobservedChange[] = [];
  private readonly readRules: (() => void) | undefined;
  private text: PagePicture['text'] | undefined;

  /** `take` is called only if it `isCompared`. */
  constructor(window: GameWindow, names: ElementNames, isCompared: boolean, isFormat2: boolean) {
    this.document = window.document;
    this.names = names;
    this.observer = new window.MutationObserver((records) => {
      for (const record of records) this.records.push(record);
    });
    if (!isCompared) return;
    const onChange = (change: UnobservedChange) => void this.unobserved.push(change);
    watchUnobserved(window, onChange);
    if (!isFormat2) this.readRules = watchRulesAndScrolling(window, onChange);
    forEachRoot(window, (root) => {
      if (!(root instanceof window.ShadowRoot)) return;
      this.shadowRoots.set(root.host, root);
      this.observer.observe(root, OBSERVED);
    });
  }

  private readText(): PagePicture['text'] {
    const text: Record<string, string> = {};
    for (const root of [this.document, ...this.shadowRoots.values()]) {
      if (!root.isConnected) continue;
      const walker = this.document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
      for (let node = walker.nextNode(); node; node = walker.nextNode()) {
        const words = (node as Text).data.trim();
        const owner = words && parentOf(node);
        if (!owner || owner.localName === 'style' || UNSHOWN.includes(owner.localName)) continue;
        const name = this.names.of(owner);
        text[name] = Object.hasOwn(text, name) ? `${text[name]} ${words}` : words;
      }
    }
    return text;
  }

  /** The elements that are shown in and under these nodes, each once. */
  private elementsUnder(nodes: readonly Node[]): Set<Element> {
    const elements = new Set(nodes.filter((node) => node.isConnected).filter(isElement));
    for (const element of elements) {
      if (UNSHOWN.includes(element.localName) && elements.delete(element)) continue;
      for (const parent of [element, this.shadowRoots.get(element)])
        for (let child = parent?.firstElementChild; child; child = child.nextElementSibling)
          elements.add(child);
    }
    return elements;
  }

  private placeOf(element: Element): string {
    let before = element.previousElementSibling;
    while (before && UNSHOWN.includes(before.localName)) before = before.previousElementSibling;
    const parent = parentOf(element);
    return before ? `after ${this.names.of(before)}` : parent ? `first in ${this.names.of(parent)}` : '';
  }

  private readStyles(added: readonly Node[], records: readonly MutationRecord[]): PagePicture['styles'] {
    const { names } = this;
    const styles: Record<string, Record<string, string | null>> = {};
    const fieldsOf = (owner: Element | string) =>
      (styles[typeof owner === 'string' ? owner : names.of(owner)] ??= {});
    const note = (element: Element, key: string, value = element.getAttribute(key)) => {
      // The code in a handler has counters in it.
      if (key.startsWith('on') && key in element) return;
      fieldsOf(element)[key] = value?.includes('blob:') ? withoutBlobIds(value) : value;
    };
    for (const element of this.elementsUnder(added)) {
      note(element, '(place)', this.placeOf(element));
      for (const key of element.getAttributeNames()) if (key !== 'id') note(element, key);
      if (element.localName === 'style') note(element, '(rules)', element.textContent);
    }
    for (const { target, attributeName, removedNodes } of records) {
      const element = isElement(target) ? target : target.parentElement;
      if (element?.isConnected && !UNSHOWN.includes(element.localName)) {
        if (attributeName !== null) note(element, attributeName);
        else if (element.localName === 'style') note(element, '(rules)', element.textContent);
      }
      // One that has come and gone within a frame was never seen.
      for (const node of Array.from(removedNodes))
        if (isElement(node) && !node.isConnected && names.has(node)) note(node, '(place)', 'removed');
    }
    for (const { owner, key, value } of this.unobserved.splice(0)) {
      const fields = fieldsOf(owner);
      fields[key] = typeof owner === 'string' && key in fields ? `${fields[key]} ${value}` : value;
    }
    return styles;
  }

  /** The first call gives all styles, and later ones those that have been set since. */
  take(): Pick<PagePicture, 'text' | 'styles'> {
    const { document, observer } = this;
    this.readRules?.();
    const records = [...this.records.splice(0), ...observer.takeRecords()];
    if (this.text === undefined) {
      observer.observe(document, OBSERVED);
      this.text = this.readText();
      return { text: this.text, styles: this.readStyles([document.documentElement], []) };
    }
    if (records.length === 0 && this.unobserved.length === 0) return { text: this.text, styles: NOTHING };
    if (records.some(({ type }) => type !== 'attributes')) this.text = this.readText();
    const added = records.flatMap(({ addedNodes }) => Array.from(addedNodes));
    return { text: this.text, styles: this.readStyles(added, records) };
  }
}
