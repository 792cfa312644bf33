// What is wrong with a draft, each at the field that can mend it.
import type { Issue, IssuePath } from '../../../src/index.js';
import { wordingOf } from '../errors.js';
import { t } from '../preferences.js';
import { type Draft, isWithin, type Place, placeIn, type RewardDraft } from './draft.js';
import { labels } from './labels.js';
import { partsOf, placeOfFact } from './parts.js';
import type { Typo } from './read-draft.js';

/** The place of a new program's id, which is no part of its draft. */
export const PROGRAM_ID = 'id';

/** The server cuts a key short in the path of an issue. */
const KEY_CHARACTERS = 64;

export interface Problem {
  place: Place;
  text?: string;
  /** The server's own sentence, where there is no wording for it here. */
  english?: string;
}

export function problemOfTypo({ place, kind, text }: Typo): Problem {
  const like = (example: string): string => t(`Write it like this: ${example}`, `请按此格式填写：${example}`);
  const texts = {
    missing: t('Fill this in.', '请填写此项。'),
    number: t('Give a number, in digits only.', '请只填写数字。'),
    amounts: like('10 points, 1 freezes'),
    prize_amounts: like('1-10 points, 1 freezes'),
    repeated: t(`“${text}” is there twice. Change or remove one.`, `“${text}”重复了，请修改或删除其中一个。`),
  };
  return { place, text: texts[kind] };
}

/** A rule's steps, milestones, dates, and `every` with `give` are all lines in the form. */
function pathInReward({ way, lines }: RewardDraft, path: IssuePath, issue: Issue): IssuePath {
  const [key, entry, asset] = path;
  const lineAt = (at: unknown): number =>
    (lines[way] ?? []).findIndex((line) => line.at === at || Number(line.at.normalize('NFKC')) === Number(at));
  if (issue.code === 'date_outside_rule') return ['lines', way, lineAt(issue.values.date), 'at'];
  if (key === 'every' || key === 'give') return ['lines', way, 0, key === 'every' ? 'at' : 'amounts'];
  if (key !== way) return path;
  if (entry === undefined) return [];
  if (way === 'steps') return ['lines', way, entry, 'amounts'];
  return ['lines', way, lineAt(entry), asset === undefined && issue.code !== 'too_many' ? 'at' : 'amounts'];
}

/** Where a draft has what a path of the rules leads to. */
function pathInDraft(draft: Draft, path: IssuePath, issue: Issue): IssuePath {
  const [list, key, ...rest] = path;
  const indexIn = (rows: { id: string }[], name: unknown): number =>
    rows.findIndex(({ id }) => id.trim().slice(0, KEY_CHARACTERS) === name);
  if (key === undefined) return path;
  if (issue.code === 'range_reversed') return [...path, 'to'];
  const reward = list === 'rewards' && draft.rewards[Number(key)];
  if (reward) return [list, key, ...pathInReward(reward, rest, issue)];
  if (list === 'pools') return [list, indexIn(draft.pools, key), ...(rest.length > 0 ? rest : ['id'])];
  if (list === 'assets')
    return [list, indexIn(draft.assets, key), rest.length === 0 ? 'id' : rest[1] === 'on' ? 'on' : 'count'];
  if (list === 'levels' && rest.length > 0)
    return [list, key, indexIn(draft.levels.at, rest[0]), issue.code === 'name' ? 'id' : 'at'];
  return path;
}

/** Follows a path as far as the draft has fields, and gives that place with what it holds. A list of texts is one field. */
export function follow(draft: Draft, path: IssuePath): [place: Place, value: unknown] {
  let [place, value]: [Place, unknown] = ['', draft];
  for (const key of path) {
    const isField = typeof value !== 'object' || (Array.isArray(value) && typeof value[0] === 'string');
    if (isField || !Object.hasOwn(value as object, key)) break;
    [place, value] = [placeIn(place, key), (value as Record<string, unknown>)[key]];
  }
  return [place, value];
}

/** The issue's path within the rules, or none if it is about something else. */
function pathInRules({ path: [part, ...inRequest] }: Issue): IssuePath | undefined {
  // The rules are the whole body when they are saved, and one field of it in a preview or an estimate.
  if (part === 'body') return inRequest[0] === 'rules' ? inRequest.slice(1) : inRequest;
  return undefined;
}

/** Its place is empty if no field is at fault. */
export function problemOfIssue(draft: Draft, issue: Issue): Problem {
  const [path, text] = [pathInRules(issue), wordingOf(issue)];
  const isId = issue.path[0] === 'path';
  const [place] = isId ? [PROGRAM_ID] : follow(draft, pathInDraft(draft, path ?? [], issue));
  return { place, text, english: text ? undefined : issue.message };
}

/** Such as "Rule week › Day 2". */
export function nameOfPlace(draft: Draft, place: Place): string {
  const part = partsOf(draft).findLast((candidate) => isWithin(place, candidate.place));
  if (!part) return new Map(Object.entries(labels())).get(place.split('.')[0] as string) ?? labels().programId;
  const label = part.facts.find((fact) => isWithin(place, placeOfFact(part, fact)))?.label;
  return label ? `${part.name} › ${label}` : part.name;
}
