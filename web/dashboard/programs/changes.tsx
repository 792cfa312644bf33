// How two versions of the rules differ, in the form's words.
import type { VNode } from 'preact';
import { listed } from '../format.js';
import { t } from '../preferences.js';
import type { Draft, Place } from './draft.js';
import { type Fact, type Part, partsOf, placeOfFact } from './parts.js';

interface Row {
  label: string;
  before?: string;
  after?: string;
  /** Absent if the field is gone. */
  place?: Place;
}

export interface Change {
  name: string;
  kind: 'added' | 'changed' | 'removed';
  /** Where the part is or, if it was removed, where it was. */
  place: Place;
  rows: Row[];
}

/** Each item of either list with its namesake in the other. A name that is there twice is matched only once. */
function paired<Item>(before: Item[], after: Item[], nameOf: (item: Item) => string): [Item?, Item?][] {
  const unmatched = new Map(before.map((item) => [nameOf(item), item]));
  const pairs = after.map((item): [Item?, Item?] => {
    const old = unmatched.get(nameOf(item));
    unmatched.delete(nameOf(item));
    return [old, item];
  });
  return [...pairs, ...[...unmatched.values()].map((item): [Item?, Item?] => [item, undefined])];
}

function changeOf(before: Part | undefined, after: Part | undefined): Change | [] {
  const { name, place } = (after ?? before) as Part;
  const shown = (fact: Fact | undefined): string | undefined => fact?.text || fact?.blank;
  const rows = paired(before?.facts ?? [], after?.facts ?? [], ({ label }) => label)
    .filter(([old, next]) => (old?.text ?? '') !== (next?.text ?? ''))
    .map(([old, next]) => ({
      label: (next ?? old)?.label ?? '',
      before: shown(old),
      after: shown(next),
      place: after && next && placeOfFact(after, next),
    }));
  if (before && after) return rows.length > 0 ? { name, kind: 'changed', place, rows } : [];
  return { name, kind: after ? 'added' : 'removed', place, rows };
}

/** A change for each list whose remaining boxes stand in another order. */
function reorderings(before: Part[], after: Part[]): Change[] {
  return [...new Set(after.flatMap(({ list }) => list ?? []))].flatMap((list) => {
    const [old = [], next = []] = [before, after].map((parts) => parts.filter((part) => part.list === list));
    const order = (parts: Part[], others: Part[]): string => {
      const kept = new Set(others.map(({ name }) => name));
      return listed([...new Set(parts.map(({ name }) => name))].filter((name) => kept.has(name)));
    };
    const row = { label: t('Order', '顺序'), before: order(old, next), after: order(next, old) };
    const place = next[0]?.place.replace(/\.\d+$/, '') ?? '';
    return row.before === row.after ? [] : { name: list, kind: 'changed' as const, place, rows: [row] };
  });
}

export function changesBetween(before: Draft, after: Draft): Change[] {
  const [old, next] = [partsOf(before), partsOf(after)];
  return [
    ...paired(old, next, ({ name }) => name).flatMap(([was, is]) => changeOf(was, is)),
    ...reorderings(old, next),
  ];
}

/** Those of `changes` in which `others` change one of the same fields. */
export function overlapping(changes: Change[], others: Change[]): Change[] {
  const fieldsOf = ({ name, rows }: Change): string[] => rows.map(({ label }) => `${name}\n${label}`);
  const fields = new Set(others.flatMap(fieldsOf));
  return changes.filter((change) => fieldsOf(change).some((field) => fields.has(field)));
}

export function kindName(kind: Change['kind']): string {
  return { added: t('added', '新增'), changed: t('changed', '已修改'), removed: t('removed', '删除') }[kind];
}

/** The first `most` of the names, and how many more there are. */
export function someOf(names: string[], most: number): string {
  const [some, more] = [listed(names.slice(0, most)), names.length - most];
  return more > 0 ? t(`${some} and ${more} more`, `${some} 等 ${names.length} 项`) : some;
}

export function namesOf(changes: Change[], most: number): string {
  const names = changes.map(({ name, kind }) =>
    kind === 'changed' ? name : t(`${name} (${kindName(kind)})`, `${name}（${kindName(kind)}）`),
  );
  return someOf(names, most);
}

function ChangeRows({ change: { name, kind, rows } }: { change: Change }): VNode {
  const isBox = rows.some(({ label }) => label);
  return (
    <tbody>
      {isBox && (
        <tr>
          <th scope="rowgroup" colSpan={3}>
            {name} {kind !== 'changed' && <span class={`tag ${kind}`}>{kindName(kind)}</span>}
          </th>
        </tr>
      )}
      {rows.map(({ label, before = '–', after = '–' }, index) => (
        <tr key={index}>
          <th scope="row" class={isBox ? 'inner' : ''}>
            {label || name}
          </th>
          <td class="off">{before}</td>
          <td>{after}</td>
        </tr>
      ))}
    </tbody>
  );
}

/** Old beside new. */
export function ChangesTable({ changes }: { changes: Change[] }): VNode {
  if (changes.length === 0) return <p class="quiet">{t('No rule differs.', '规则没有变化。')}</p>;
  return (
    <table class="rule-changes">
      <thead>
        <tr>
          <th scope="col">{t('What', '项目')}</th>
          <th scope="col">{t('Before', '修改前')}</th>
          <th scope="col">{t('After', '修改后')}</th>
        </tr>
      </thead>
      {changes.map((change, index) => (
        <ChangeRows key={index} change={change} />
      ))}
    </table>
  );
}
