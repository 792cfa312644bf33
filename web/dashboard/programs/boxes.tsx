// A list of the rules, as a box for each of its items.
import type { ComponentChildren, VNode } from 'preact';
import { useState } from 'preact/hooks';
import { RemoveButton } from '../parts/fields.js';
import { t } from '../preferences.js';
import { kindName } from './changes.js';
import { type EditProps, itemAt } from './controls.js';
import { isWithin, type Place, placeIn } from './draft.js';
import { ProblemsAt, show, useMarks } from './marks.js';

/** A longer list begins with its boxes folded. */
const MOST_OPEN = 4;

/** The first of rule1, rule2, … that is free. */
export function freeId(stem: string, taken: { id: string }[]): string {
  let number = 1;
  while (taken.some(({ id }) => id === stem + number)) number++;
  return stem + number;
}

/** The focus goes to what was added. */
export function AddButton<Item>({
  label,
  item,
  place,
  value,
  onChange,
}: EditProps<Item[]> & { label: string; item: Item }): VNode {
  const add = (): void => {
    onChange([...value, item]);
    show(placeIn(place, value.length));
  };
  return (
    <div data-place={placeIn(place, 'add')}>
      <button type="button" class="add" onClick={add}>
        {label}
      </button>
    </div>
  );
}

/** The focus goes to the item that takes its place, or else to the list's `AddButton`. */
export function removeFrom<Item>({ place, value, onChange }: EditProps<Item[]>, index: number): void {
  onChange(value.toSpliced(index, 1));
  show(placeIn(place, index < value.length - 1 ? index : 'add'));
}

interface BoxProps {
  place: Place;
  name: string;
  isUnfolded: boolean;
  onUnfold(isUnfolded: boolean): void;
  onRemove?(): void;
  children(): ComponentChildren;
}

function Box({ place, name, isUnfolded, onUnfold, onRemove, children }: BoxProps): VNode {
  const { parts, changes, problems, warnings } = useMarks();
  const isWrong = problems.some((problem) => isWithin(problem.place, place));
  const isOpen = isUnfolded || isWrong;
  const change = changes.find((found) => found.kind !== 'removed' && isWithin(found.place, place));
  const kind = change && (change.place === place ? change.kind : 'changed');
  const facts = isOpen ? [] : (parts.find((part) => part.place === place)?.facts ?? []);
  return (
    <fieldset class="box" aria-label={name} data-place={place}>
      <div class="box-head">
        <button type="button" class="plain fold" aria-expanded={isOpen} onClick={() => onUnfold(!isOpen)}>
          {name}
        </button>
        {kind && <span class={`tag ${kind}`}>{kindName(kind)}</span>}
        <span class="quiet summary">
          {facts.flatMap(({ label, text }) => (text ? t(`${label}: ${text}`, `${label}：${text}`) : [])).join(' · ')}
        </span>
        {onRemove && <RemoveButton label={t(`Remove: ${name}`, `删除${name}`)} onClick={onRemove} />}
      </div>
      {isOpen && (
        // A box that a problem has opened must not fold when that is mended.
        <div class="stack" onFocusIn={() => isUnfolded || onUnfold(true)}>
          {children()}
        </div>
      )}
      <ProblemsAt place={place} />
      {warnings.map(
        (warning, index) =>
          warning.place === place && (
            <p key={index} class="problems warn">
              {warning.text}
            </p>
          ),
      )}
    </fieldset>
  );
}

interface BoxesProps<Item> extends EditProps<Item[]> {
  nameOf(id: string): string;
  /** The text of the button that adds a box, and what it adds. */
  add: [label: string, item: Item];
  /** The fewest items that the list may have. */
  fewest?: number;
  children(item: EditProps<Item>): ComponentChildren;
}

export function Boxes<Item extends { id: string }>(props: BoxesProps<Item>): VNode {
  const { nameOf, add, fewest = 0, children, ...list } = props;
  const items = list.value;
  const [toggled, setToggled] = useState(() => items.map(() => items.length <= MOST_OPEN));
  const unfolded = items.map((_, index) => toggled[index] ?? true);
  const remove = (index: number): void => {
    setToggled(unfolded.toSpliced(index, 1));
    removeFrom(list, index);
  };
  return (
    <div class="stack boxes" data-place={list.place}>
      {items.map(({ id }, index) => (
        <Box
          key={index}
          place={placeIn(list.place, index)}
          name={nameOf(id)}
          isUnfolded={unfolded[index] === true}
          onUnfold={(isUnfolded) => setToggled(unfolded.with(index, isUnfolded))}
          onRemove={items.length > fewest ? () => remove(index) : undefined}
        >
          {() => children(itemAt(list, index))}
        </Box>
      ))}
      <ProblemsAt place={list.place} />
      <AddButton {...list} label={add[0]} item={add[1]} />
    </div>
  );
}
