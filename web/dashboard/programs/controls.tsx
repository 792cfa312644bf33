// The form's controls. Each knows its place in the draft, and shows what is wrong or changed there.
import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { Checkbox, Checkboxes, DAY, Field } from '../parts/fields.js';
import { type DatesDraft, isWithin, type Place, placeIn, type StockDraft } from './draft.js';
import { blanks, labels } from './labels.js';
import { ProblemsAt, problemsId, useMarks } from './marks.js';

export interface EditProps<Value> {
  place: Place;
  value: Value;
  onChange(value: Value): void;
}

/** Gives `bind('name')`, the props of a control that edits one field. */
export function binderOf<Value>({ place, value, onChange }: EditProps<Value>) {
  return <Name extends keyof Value & string>(name: Name): EditProps<Value[Name]> => ({
    place: placeIn(place, name),
    value: value[name],
    onChange: (next) => onChange({ ...value, [name]: next }),
  });
}

/** The props of a control that edits one item of a list. */
export function itemAt<Item>({ place, value, onChange }: EditProps<Item[]>, index: number): EditProps<Item> {
  return {
    place: placeIn(place, index),
    value: value[index] as Item,
    onChange: (next) => onChange(value.with(index, next)),
  };
}

export function Control({ place, children }: { place: Place; children: ComponentChildren }): VNode {
  const isChanged = useMarks().changes.some(
    ({ kind, rows }) => kind === 'changed' && rows.some((row) => row.place && isWithin(place, row.place)),
  );
  return (
    <div class={isChanged ? 'control changed' : 'control'} data-place={place}>
      {children}
      <ProblemsAt place={place} />
    </div>
  );
}

function useValidity(place: Place): { 'aria-invalid'?: true; 'aria-describedby'?: string } {
  const isWrong = useMarks().problems.some((problem) => problem.place === place);
  return isWrong ? { 'aria-invalid': true, 'aria-describedby': problemsId(place) } : {};
}

type Attributes = Omit<InputHTMLAttributes<HTMLInputElement>, 'value' | 'onChange' | 'label'> & { list?: string };
type InputProps = EditProps<string> & Attributes & { label: string };

/** A field of the type `number` would give what it cannot read as empty, and so turn a mistyped limit into none. */
export const NUMBER = { inputMode: 'numeric' } as const;

/** Without a caption of its own. */
export function Input({ label, place, value, onChange, ...attributes }: InputProps): VNode {
  return (
    <input
      {...(attributes as object)}
      {...useValidity(place)}
      aria-label={label}
      autocomplete="off"
      spellcheck={false}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function Text(props: InputProps): VNode {
  return (
    <Control place={props.place}>
      <Field label={props.label}>
        <Input {...props} />
      </Field>
    </Control>
  );
}

interface ChoiceProps<Value extends string> extends EditProps<Value> {
  label: string;
  /** Each value with its text. */
  options: Record<Value, string> | [Value, string][];
}

export function Choice<Value extends string>({ label, options, place, value, onChange }: ChoiceProps<Value>): VNode {
  return (
    <Control place={place}>
      <Field label={label}>
        <select
          {...useValidity(place)}
          aria-label={label}
          value={value}
          onChange={(event) => onChange(event.currentTarget.value as Value)}
        >
          {(Array.isArray(options) ? options : Object.entries<string>(options)).map(([name, text]) => (
            <option key={name} value={name}>
              {text}
            </option>
          ))}
        </select>
      </Field>
    </Control>
  );
}

export function Tick({ place, ...props }: EditProps<boolean> & { label: string }): VNode {
  return (
    <Control place={place}>
      <Checkbox {...props} />
    </Control>
  );
}

type TicksProps<Value extends string> = EditProps<Value[]> & {
  label: string;
  options: Record<Value, string> | Value[];
};

export function Ticks<Value extends string>({ place, ...props }: TicksProps<Value>): VNode {
  return (
    <Control place={place}>
      <Checkboxes {...props} />
    </Control>
  );
}

export function FromAndTo<Value extends DatesDraft>(props: EditProps<Value>): VNode {
  const [bind, label] = [binderOf<DatesDraft>(props), labels()];
  return (
    <>
      <Text {...DAY} label={label.from} {...bind('from')} />
      <Text {...DAY} label={label.to} {...bind('to')} />
    </>
  );
}

export function Stock(props: EditProps<StockDraft>): VNode {
  const [bind, label] = [binderOf(props), labels()];
  return (
    <>
      {(['total', 'perDay', 'perUser'] as const).map((key) => (
        <Text key={key} {...NUMBER} label={label[key]} placeholder={blanks().noLimit} {...bind(key)} />
      ))}
    </>
  );
}

export function Suggestions({ id, names }: { id: string; names: string[] }): VNode {
  return (
    <datalist id={id}>
      {names.map((name) => (
        <option key={name} value={name} />
      ))}
    </datalist>
  );
}
