const listeners: (() => void)[] = [];

/** A canvas does not follow the style sheet by itself. */
export function onThemeChange(listener: () => void): void {
  listeners.push(listener);
}

export function themeColor(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

const KEY = 'helio-verify-theme';

/** A sandboxed frame, where CI shows artifacts, has no storage. Its entry in the history outlasts a reload too. */
function recall(): unknown {
  try {
    return localStorage.getItem(KEY);
  } catch {
    return history.state?.[KEY];
  }
}

function remember(theme: string): void {
  try {
    localStorage.setItem(KEY, theme);
  } catch {
    history.replaceState({ [KEY]: theme }, '');
  }
}

/** The page follows the system until the button is pressed. */
export function connectThemeButton(button: HTMLElement): void {
  const { dataset } = document.documentElement;
  const chosen = recall();
  if (chosen === 'dark' || chosen === 'light') dataset.theme = chosen;
  const system = matchMedia('(prefers-color-scheme: dark)');
  const isDark = () => (dataset.theme ? dataset.theme === 'dark' : system.matches);
  const update = () => {
    button.textContent = isDark() ? 'Light theme' : 'Dark theme';
    for (const listener of listeners) listener();
  };
  system.addEventListener('change', update);
  button.addEventListener('click', () => {
    dataset.theme = isDark() ? 'light' : 'dark';
    remember(dataset.theme);
    update();
  });
  button.hidden = false;
  update();
}
