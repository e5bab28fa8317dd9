import { type Content, Markup, markup } from '../text/markup.ts';

/** Goes into the page unescaped. */
export interface PageAssets {
  script?: string | undefined;
  style: string;
  /** The content security policy that allows those two. */
  policy: string;
}

/** A whole page. By its head, `node/files/report-files.ts` knows it for one that may be replaced. */
export function htmlDocument(title: string, body: Content, { script, style, policy }: PageAssets): string {
  return markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>helio-verify: ${title}</title>
<link rel="icon" href="data:,">
<style>${new Markup(style)}</style>
</head>
<body>
${body}
${script !== undefined && markup`<script>${new Markup(script)}</script>`}
</body>
</html>
`.source;
}
