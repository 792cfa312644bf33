// Makes a command's flags from the library's options, which have their names, checks, choices and help.

import { type Command, Option } from 'commander';
import { z } from 'zod';
import { userField } from '../../input/fields.js';
import { flagName } from '../../transfer/questions.js';
import { conditionField } from '../../transfer/where.js';
import { checked, integer } from '../flags.js';
import { asMeant } from './repeat.js';

/** What the help calls a flag's value, where that is not the last word of its name. */
const VALUES: Record<string, string> = { where: 'condition', from: 'address', since: 'day', firstBit: '0|1' };
const CONFLICTS: Record<string, string> = { event: 'program', user: 'userColumn' };

/** For the flags whose text is not simply the option's value. */
const PARSERS: Record<string, (text: string, earlier?: string[]) => unknown> = {
  where: (text, earlier = []) => [...earlier, checked(conditionField)(text)],
  user: checked(userField),
  firstBit: integer(0, 1),
};

function flagFor(name: string, field: z.ZodType): Option {
  const value = field instanceof z.ZodOptional ? field.unwrap() : field;
  const flag = flagName(name);
  if (value instanceof z.ZodBoolean) return new Option(flag, field.description);
  const option = new Option(`${flag} <${VALUES[name] ?? flag.split('-').at(-1)}>`, field.description);
  option.makeOptionMandatory(value === field).conflicts(CONFLICTS[name] ?? []);
  if (name === 'from') option.env('DAYBIT_FROM');
  if (value instanceof z.ZodEnum) return option.choices(value.options as string[]);
  const parse = PARSERS[name] ?? checked(field);
  return option.argParser<unknown>((text, earlier) => parse(asMeant(text), earlier as string[] | undefined));
}

export function withFlags<Some extends Command>(command: Some, fields: Record<string, z.ZodType>): Some {
  for (const [name, field] of Object.entries(fields)) if (field.description) command.addOption(flagFor(name, field));
  return command;
}
