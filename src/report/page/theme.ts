const listeners: (() => void)[] = [];

/** A canvas does not follow the style sheet by itself. */
export function onThemeChange(listener: () => void): void {
  listeners.push(listener);
}

export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

/** The page follows the system until the button is pressed. */
export function connectThemeButton(button: HTMLElement): void {
  const { dataset } = document.documentElement;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const isDark = () => (dataset.theme ? dataset.theme === 'dark' : system.matches);
  const update = () => {
    button.textContent = isDark() ? 'Light theme' : 'Dark theme';
    for (const listener of listeners) listener();
  };
  system.addEventListener('change', update);
  button.addEventListener('click', () => {
    dataset.theme = isDark() ? 'light' : 'dark';
    update();
  });
  button.hidden = false;
  update();
}
