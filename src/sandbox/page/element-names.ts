/** Gives each element of a document a name that lasts: `#score`, or `#board div 3` for one with no id. */
export class ElementNames {
  private readonly names = new WeakMap<object, string>();
  private readonly counts = new Map<string, number>();

  /** The first to ask for a name gets it as it is, and the others with a number. */
  unique(owner: object, wanted: () => string): string {
    let name = this.names.get(owner);
    if (name === undefined) {
      name = wanted();
      const count = (this.counts.get(name) ?? 0) + 1;
      this.counts.set(name, count);
      if (count > 1) name += ` ${count}`;
      this.names.set(owner, name);
    }
    return name;
  }

  has(element: Element): boolean {
    return this.names.has(element);
  }

  of(element: Element): string {
    return this.unique(element, () => {
      const { id, localName } = element;
      const anchor = id ? undefined : element.closest('[id]')?.id;
      return id ? `#${id}` : anchor ? `#${anchor} ${localName}` : localName;
    });
  }
}
