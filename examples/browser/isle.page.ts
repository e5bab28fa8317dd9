import { definePage } from 'helio-verify/page';

// The state is the game's own digest, which knows nothing of drawing. The images in golden/ check that.
export default definePage({
  name: 'glimmer-isle-page',
  page: new URL('./index.html', import.meta.url),
  keys: ['ArrowLeft', 'ArrowRight', 'ArrowUp', 'ArrowDown'],
  pointer: false,
  observe: (window) => ({ digest: window.document.getElementById('digest')?.textContent }),
});
