import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';

interface NumberInputProps {
  label: string;
  value: number | undefined;
  min: number;
  placeholder?: string;
  /** Has room for a large number. */
  isAmount?: boolean;
  /** Undefined once the field is empty. */
  onChange(value: number | undefined): void;
}

/** Keeps what is being typed, even if the caller puts a default in place of an empty field. */
export function NumberInput({ label, value, min, placeholder, isAmount, onChange }: NumberInputProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const show = (): void => {
    if (input.current) input.current.value = String(value ?? '');
  };
  useLayoutEffect(() => {
    if (input.current !== document.activeElement) show();
  }, [value]);
  return (
    <input
      ref={input}
      type="number"
      class={isAmount ? 'amount' : 'short'}
      aria-label={label}
      min={min}
      placeholder={placeholder}
      onInput={({ currentTarget }) => onChange(currentTarget.value === '' ? undefined : currentTarget.valueAsNumber)}
      onBlur={show}
    />
  );
}
