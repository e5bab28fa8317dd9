export { definePage, type Page, type PageInput, type PageWindow, type Picture } from '../contract/page.ts';
