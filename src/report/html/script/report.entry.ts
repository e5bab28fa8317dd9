// The script of the HTML report. The markup holds every finding; this adds the plots and the controls.
import { connectViewer, find } from './frame-viewer.ts';
import { connectThemeButton } from './theme.ts';

function connectCopyButton(command: HTMLElement): void {
  const [code, button] = [find(command, 'code'), find(command, 'button')];
  button.hidden = false;
  button.addEventListener('blur', () => {
    button.textContent = 'Copy';
  });
  button.addEventListener('click', async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? '');
      button.textContent = 'Copied';
    } catch {
      // There is no clipboard over plain HTTP or in a sandboxed frame, which is where CI shows artifacts.
      getSelection()?.selectAllChildren(code);
      button.textContent = 'Selected';
    }
  });
}

document.documentElement.classList.add('scripted');
connectThemeButton(find(document, '#theme'));
for (const command of document.querySelectorAll<HTMLElement>('.command')) connectCopyButton(command);
for (const viewer of document.querySelectorAll<HTMLElement>('[data-viewer]')) connectViewer(viewer);
