import { legacyHookDecode } from '@exodus/bytes/encoding.js';
import sniffEncoding from 'html-encoding-sniffer';

/** As a browser reads a script: by its byte order mark, or else in this encoding. */
export const decodeText = (bytes: Uint8Array, encoding = 'UTF-8') => legacyHookDecode(bytes, encoding);

/** By its byte order mark or its `<meta>`. */
export const encodingOfMarkup = (bytes: Uint8Array) => sniffEncoding(bytes, { defaultEncoding: 'UTF-8' });

export const decodeMarkup = (bytes: Uint8Array) => decodeText(bytes, encodingOfMarkup(bytes));
