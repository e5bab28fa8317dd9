import type { Command } from 'commander';
import * as kinds from '../options/kinds.ts';
import { flagOf, type OptionTable } from '../options/option.ts';
import { frames, fromHome, list, number, shard } from './arguments.ts';

// These options are the command's alone. The library's are in `options/tables.ts`.

export const PRINTING = {
  json: { kind: kinds.yesOrNo, help: 'print one line of JSON for each result, and nothing else' },
};

const bisect = {
  kind: kinds.yesOrNo,
  help: 'for git bisect run: exit 125 in place of 2 and 3, which skips the commit',
};

export const CHECK_FLAGS = {
  ...PRINTING,
  html: { kind: kinds.path('<file>'), help: 'write a self-contained report' },
  junit: { kind: kinds.path('<file>'), help: 'write a JUnit report' },
  watch: { kind: kinds.yesOrNo, help: 'start again whenever a file of the game changes' },
  bisect,
};

export const REPLAY_FLAGS = {
  ...PRINTING,
  engines: { kind: kinds.names, help: 'play golden replays and recordings on these engines' },
  bisect,
  show: { kind: kinds.yesOrNo, help: "play a page's case in a visible browser, with the developer tools" },
};

export const RECORD_FLAGS = {
  ...PRINTING,
  play: { kind: kinds.yesOrNo, help: 'open the page for you to play, and save the recording when it closes' },
  noImages: { kind: kinds.yesOrNo, help: 'remove the images that were kept before' },
};

/** By what the help calls a flag's argument. Any other is taken as it is written. */
const PARSERS: Record<string, (text: string) => unknown> = {
  '<n>': number,
  '<seconds>': number,
  '<pixels>': number,
  '<frame>': number,
  '<a,b>': list,
  '<i/n>': shard,
  '[frames]': frames,
  '<recording>': fromHome,
};

/** Defaults are only named here, and filled in later, since an option may mean more when it is given. */
export function addFlags(command: Command, table: OptionTable): Command {
  for (const [key, { kind, help, default: usual, aboutDefault }] of Object.entries(table)) {
    if (help === undefined) continue;
    const about = [usual, aboutDefault].filter((part) => part !== undefined).join(', ');
    const flag = kind.argument ? `${flagOf(key)} ${kind.argument}` : flagOf(key);
    const option = command.createOption(flag, about ? `${help} (default: ${about})` : help);
    const parse = PARSERS[kind.argument ?? ''];
    command.addOption(parse ? option.argParser(parse) : option);
  }
  return command;
}
