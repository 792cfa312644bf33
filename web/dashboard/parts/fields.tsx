// Form controls.
import type { ComponentChildren, VNode } from 'preact';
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

function entriesOf<Value extends string>({ options, value }: ChoiceProps<Value>): [Value, string][] {
  if (!Array.isArray(options)) return Object.entries(options) as [Value, string][];
  return [...new Set([...options, value])].map((name) => [name, name]);
}

export function Select<Value extends string>(props: ChoiceProps<Value>): VNode {
  return (
    <select
      aria-label={props.label}
      value={props.value}
      onChange={(event) => props.onChange(event.currentTarget.value as Value)}
    >
      {entriesOf(props).map(([value, text]) => (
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
      {entriesOf(props).map(([value, text]) => (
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
      onChange={(value) => setParams({ [name]: value, offset: undefined })}
    />
  );
}

interface DayInputProps {
  label: string;
  value: string;
  onChange(day: string): void;
}

/** Tells of whole days only, not of the years 0002, 0020 and 0202 on the way to 2026. */
export function DayInput({ label, value, onChange }: DayInputProps): VNode {
  return (
    <input
      type="date"
      required
      min="1970-01-01"
      max="2199-12-31"
      aria-label={label}
      value={value}
      onChange={({ currentTarget }) => currentTarget.validity.valid && onChange(currentTarget.value)}
    />
  );
}

export function RemoveButton({ label, onClick }: { label: string; onClick(): void }): VNode {
  return (
    <button type="button" class="plain remove" aria-label={label} title={label} onClick={onClick}>
      ×
    </button>
  );
}
