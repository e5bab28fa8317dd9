import { definePage } from 'helio-verify/page';

// What the server compares, and reads the score from.
export default definePage({
  name: 'glimmer-isle-score',
  page: new URL('./index.html', import.meta.url),
  observe: ({ document }) => ({
    score: Number(document.getElementById('score')?.textContent),
    digest: document.getElementById('digest')?.textContent,
  }),
});
