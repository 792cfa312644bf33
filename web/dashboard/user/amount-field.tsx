import type { VNode } from 'preact';
import { TextField } from '../parts/fields.js';

/** The server's limit. */
export const LARGEST_AMOUNT = 1e9;

export function isAmount(text: string): boolean {
  return Number.isInteger(+text) && +text > 0;
}

interface AmountFieldProps {
  label: string;
  value: string;
  max?: number;
  required?: boolean;
  onChange(text: string): void;
}

export function AmountField({ max = LARGEST_AMOUNT, ...field }: AmountFieldProps): VNode {
  return <TextField {...field} type="number" inputMode="numeric" min={1} max={max} />;
}
