export {
  definePage,
  type Page,
  type PageInput,
  type PagePicture,
  type PageWindow,
} from '../contract/page.ts';
