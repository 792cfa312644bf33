// What was wrong with a call, as data, so that a program can word it in any language and show it beside its field.

/** The value at fault. It is left out where it may be a secret, or is a list or an object. Long text is cut short. */
export interface GivenValue {
  value?: string | number | boolean | null;
}

/** Every code that an issue can have, with its `values`. A later release may add codes. */
export interface IssueValues {
  /** Whatever has no code of its own. */
  invalid: GivenValue;
  missing: object;
  unknown_keys: { keys: string[]; known: string[] };
  one_of: GivenValue & { choices: readonly string[] };
  whole_number: GivenValue & { min: number; max: number };
  /** A boost's `times`. */
  factor: GivenValue & { max: number };
  name: GivenValue & { max: number };
  date: GivenValue;
  time_zone: GivenValue;
  url: object;
  too_few: { min: number };
  too_many: { max: number };
  user_id_too_long: { maxBytes: number };
  reason_too_long: GivenValue & { maxBytes: number };
  control_character: GivenValue;

  range_reversed: { from: string; to: string };
  range_too_long: { maxDays: number };
  too_far_ahead: { lastDay: string };
  in_the_past: object;
  report_too_large: { max: number };
  /** Of a segment by streak or balance, over HTTP. */
  too_many_accounts: { max: number };
  too_many_draws: { max: number };

  ends_before_starts: { starts: string };
  date_outside_rule: { date: string };
  repeated_id: { id: string };
  reserved_id: { id: string };
  rests_every_day: object;
  needs_week_goal: object;
  unknown_rule: { id: string };
  boosts_nothing: object;
  boosts_item: { id: string };
  unknown_level: { id: string };
  /** `level` begins at the same number. */
  same_level_number: { level: string };
  freezes_as_levels: object;
  level_asset_as_cost: { name: string };
  /** `prize` has the pool's guarantee already. */
  second_guarantee: { prize: string };
  too_many_assets: { max: number };
  /** Of tasks or of items, in all the versions of a program. */
  too_many_ids: { max: number };
  name_is_pool: { name: string };
  name_is_asset: { name: string };
  name_is_event: { name: string };
  freezes_never_expire: object;
  fixed_by_marks: object;
  fixed_by_ledger: object;
  /** `program` uses the wallet of the program that was to be given another wallet. */
  wallet_in_use: { program: string };
  /** `program` uses the wallet of the program that was to be deleted. */
  wallet_needed: { program: string };
  /** `program` has no wallet of its own: it uses that of `owner`. */
  not_wallet_owner: { program: string; owner: string };
  /** `name` is a pool, an asset or a cost in `program`, which shares the wallet. */
  pool_in_wallet: { name: string; program: string };
  asset_in_wallet: { name: string; program: string };
  cost_in_wallet: { name: string; program: string };

  /** With `not_found`. */
  unknown_name: { kind: string; name: string };
  /** With `forbidden`, over HTTP. */
  limited_key: object;
  /** With `unauthorized`, over HTTP. `at` is the instant at which the API key ended. */
  key_revoked: { at: string };
  key_expired: { at: string };
  /** With `version_conflict`: a subscriber was to be new. */
  name_taken: { name: string };
}

export type IssueCode = keyof IssueValues;

/** The keys and indexes that lead to a field, such as `['rules', 'rewards', 0, 'id']`. */
export type IssuePath = (string | number)[];

export interface IssueOf<Code extends IssueCode> {
  code: Code;
  /** Empty where no single field is at fault. */
  path: IssuePath;
  values: IssueValues[Code];
  /** In English, without the field's name. It may be reworded. */
  message: string;
}

export type Issue = { [Code in IssueCode]: IssueOf<Code> }[IssueCode];

/** A code with its values beside it, as `{ code: 'too_many', max: 8 }`. This is how the source states an issue. */
export type IssueData = { [Code in IssueCode]: { code: Code } & IssueValues[Code] }[IssueCode];

/** A field by its path, or in writing, as `body.items[3]`. A name that a caller chose may hold a dot, so it needs a path. */
export type Field = string | IssuePath;

export function pathOf(field: Field): IssuePath {
  if (typeof field !== 'string') return field;
  return Array.from(field.matchAll(/\[(\d+)\]|[^.[]+/g), ([key, index]) => (index ? Number(index) : key));
}

export function issueAt(field: Field, message: string, { code, ...values }: IssueData = { code: 'invalid' }): Issue {
  return { code, path: pathOf(field), values, message } as Issue;
}
