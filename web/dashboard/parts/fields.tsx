// Form controls.
import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useCatalog, useSource } from '../catalog.js';
import { t } from '../preferences.js';
import { setParams } from '../route.js';

export function Field({ label, children }: { label: string; children: ComponentChildren }): VNode {
  return (
    // biome-ignore lint/a11y/noLabelWithoutControl: the control is the child
    <label class="field">
      <span>{label}</span>
      {children}
    </label>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  /** Each value with its text, or names that stand for themselves. */
  options: Record<Value, string> | Value[];
  onChange(value: Value): void;
}

/** A name that is chosen is offered even if it is no longer among the options. */
function entriesOf<Value extends string>(options: ChoiceProps<Value>['options'], chosen: Value[]): [Value, string][] {
  if (!Array.isArray(options)) return Object.entries(options) as [Value, string][];
  return [...new Set([...options, ...chosen])].map((name) => [name, name]);
}

export function Select<Value extends string>(props: ChoiceProps<Value>): VNode {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value as Value)}
    >
      {entriesOf(props.options, [props.value]).map(([value, text]) => (
        <option key={value} value={value}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function SelectField<Value extends string>(props: ChoiceProps<Value>): VNode {
  return (
    <Field label={props.label}>
      <Select {...props} />
    </Field>
  );
}

export function Tabs<Value extends string>(props: ChoiceProps<Value>): VNode {
  return (
    <fieldset class="tabs" aria-label={props.label}>
      {entriesOf(props.options, [props.value]).map(([value, text]) => (
        <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** Picks the URL's source, or its program. */
export function SourceSelect({ name }: { name: 'source' | 'program' }): VNode {
  const { sources } = useCatalog();
  return (
    <Select
      label={name === 'source' ? t('Source', '数据源') : t('Program', '签到活动')}
      value={useSource(name).name}
      options={sources.filter(({ kind }) => name === 'source' || kind === 'program').map((source) => source.name)}
      onChange={(value) =>
        setParams({ source: undefined, program: undefined, offset: undefined, asset: undefined, [name]: value })
      }
    />
  );
}

/** What an input needs to take only days that the server takes. */
export const DAY = { type: 'date', min: '1970-01-01', max: '2199-12-31' } as const;

interface DayInputProps {
  label: string;
  value: string;
  onChange(day: string): void;
}

/** Reports only complete dates, not the years 0002, 0020 and 0202 on the way to 2026. */
export function DayInput({ label, value, onChange }: DayInputProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  // The value is no prop, because each render would then overwrite a year that is half typed.
  useLayoutEffect(() => {
    if (input.current && input.current.value !== value) input.current.value = value;
  }, [value]);
  return (
    <input
      {...DAY}
      ref={input}
      required
      aria-label={label}
      onChange={({ currentTarget }) => currentTarget.validity.valid && onChange(currentTarget.value)}
    />
  );
}

export function DayField(props: DayInputProps): VNode {
  return (
    <Field label={props.label}>
      <DayInput {...props} />
    </Field>
  );
}

type TextFieldProps = Omit<InputHTMLAttributes<HTMLInputElement>, 'value' | 'onChange'> & {
  label: string;
  value: string;
  /** The id of a datalist with suggestions. */
  list?: string;
  onChange(text: string): void;
};

export function TextField({ label, value, onChange, ...attributes }: TextFieldProps): VNode {
  return (
    <Field label={label}>
      <input {...(attributes as object)} value={value} onInput={(event) => onChange(event.currentTarget.value)} />
    </Field>
  );
}

interface CheckboxProps {
  label: string;
  value: boolean;
  required?: boolean;
  onChange(isChecked: boolean): void;
}

export function Checkbox({ label, value, required, onChange }: CheckboxProps): VNode {
  return (
    <label class="check">
      <input
        type="checkbox"
        required={required}
        checked={value}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

interface CheckboxesProps<Value extends string> {
  label: string;
  value: Value[];
  options: Record<Value, string> | Value[];
  onChange(values: Value[]): void;
}

/** Any number of the options, in their order. */
export function Checkboxes<Value extends string>({ label, value, options, onChange }: CheckboxesProps<Value>): VNode {
  const entries = entriesOf(options, value);
  const toggle = (toggled: Value): Value[] =>
    entries.map(([name]) => name).filter((name) => value.includes(name) !== (name === toggled));
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class="row checks">
        {entries.map(([name, text]) => (
          <Checkbox key={name} label={text} value={value.includes(name)} onChange={() => onChange(toggle(name))} />
        ))}
      </div>
    </fieldset>
  );
}

export function RemoveButton({ label, onClick }: { label: string; onClick(): void }): VNode {
  return (
    <button type="button" class="plain remove" aria-label={label} title={label} onClick={onClick}>
      ×
    </button>
  );
}
