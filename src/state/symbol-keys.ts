/** An object's enumerable symbol keys, by the names that paths give them: `Symbol(hp)`. Not those of the language. */
export function symbolKeys(object: object): Map<string, symbol> | undefined {
  let named: Map<string, symbol> | undefined;
  for (const symbol of Object.getOwnPropertySymbols(object)) {
    const { enumerable } = Object.getOwnPropertyDescriptor(object, symbol) ?? {};
    if (!enumerable || symbol.description?.startsWith('Symbol.')) continue;
    const name = String(symbol);
    named ??= new Map();
    named.set(named.has(name) || name in object ? `${name} ${named.size + 1}` : name, symbol);
  }
  return named;
}
