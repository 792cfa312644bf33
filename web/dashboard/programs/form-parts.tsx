// What the form's panels share.
import type { ComponentChildren, VNode } from 'preact';
import type { Weekday } from '../../../src/index.js';
import { RemoveButton } from '../parts/fields.js';
import { t } from '../preferences.js';

export interface EditProps<Value> {
  value: Value;
  onChange(value: Value): void;
}

/** Gives `bind('name')`, the props of a control that edits one field. */
export function binderOf<Value>({ value, onChange }: EditProps<Value>) {
  return <Name extends keyof Value>(name: Name): EditProps<Value[Name]> => ({
    value: value[name],
    onChange: (next) => onChange({ ...value, [name]: next }),
  });
}

interface BoxesProps<Item> extends EditProps<Item[]> {
  nameOf(item: Item): string;
  /** The fewest items that the list may have. */
  fewest?: number;
  children(item: EditProps<Item>): ComponentChildren;
}

/** A box for each item of a list, with a button that removes it. */
export function Boxes<Item>({ value: items, onChange, nameOf, fewest = 0, children }: BoxesProps<Item>): VNode {
  return (
    <>
      {items.map((item, index) => (
        <fieldset key={index} class="box condition" aria-label={nameOf(item)}>
          <div class="stack">{children({ value: item, onChange: (next) => onChange(items.with(index, next)) })}</div>
          {items.length > fewest && (
            <RemoveButton
              label={t(`Remove: ${nameOf(item)}`, `删除${nameOf(item)}`)}
              onClick={() => onChange(items.toSpliced(index, 1))}
            />
          )}
        </fieldset>
      ))}
    </>
  );
}

export function AddButton<Item>({
  label,
  item,
  value,
  onChange,
}: EditProps<Item[]> & { label: string; item: Item }): VNode {
  return (
    <button type="button" onClick={() => onChange([...value, item])}>
      {label}
    </button>
  );
}

/** The first of rule1, rule2, … that is free. */
export function freeName(stem: string, taken: string[]): string {
  let number = taken.length + 1;
  while (taken.includes(stem + number)) number++;
  return stem + number;
}

export function weekdayNames(): Record<Weekday, string> {
  return {
    mon: t('Mon', '周一'),
    tue: t('Tue', '周二'),
    wed: t('Wed', '周三'),
    thu: t('Thu', '周四'),
    fri: t('Fri', '周五'),
    sat: t('Sat', '周六'),
    sun: t('Sun', '周日'),
  };
}
