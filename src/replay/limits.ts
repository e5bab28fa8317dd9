export const MAX_FILE_BYTES = 256 * 2 ** 20;

/** How deeply a whole file may nest: an input, plus the objects around it. */
export const MAX_FILE_DEPTH = 128;

/** How many arrays and objects a file may hold. Each takes about 50 bytes of memory, and Node has 4 GB. */
export const MAX_FILE_OBJECTS = 50_000_000;

/** How many golden images one replay may have. */
export const MAX_IMAGES = 100;

/** How many top-level fields get fingerprints. The digest covers the rest too. */
export const MAX_FIELDS = 64;
