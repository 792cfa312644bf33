// Amounts as operators type them: "10 points, 1 freezes".
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Amounts } from '../../../src/index.js';
import { t } from '../preferences.js';

export function amountsText(amounts: Amounts): string {
  return Object.entries(amounts)
    .map(([asset, amount]) => `${amount} ${asset}`)
    .join(', ');
}

/** Null unless every part is an amount and an asset of its own. */
export function parseAmounts(text: string): Amounts | null {
  const amounts = new Map<string, number>();
  for (const part of text.split(/[,，、]/).filter((item) => item.trim())) {
    const [, amount, asset] = /^([1-9]\d*)\s+(\S+)$/.exec(part.trim()) ?? [];
    if (!amount || !asset || amounts.has(asset)) return null;
    amounts.set(asset, +amount);
  }
  return Object.fromEntries(amounts);
}

interface AmountsInputProps {
  label: string;
  value: string;
  required?: boolean;
  onChange(text: string): void;
}

/** Its form cannot be sent while the text does not parse. */
export function AmountsInput({ label, value, required, onChange }: AmountsInputProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const problem = parseAmounts(value)
    ? ''
    : t('Write it like this: 10 points, 1 freezes', '请按此格式填写：10 points, 1 freezes');
  useLayoutEffect(() => input.current?.setCustomValidity(problem), [problem]);
  return (
    <input
      ref={input}
      aria-label={label}
      aria-invalid={problem !== ''}
      placeholder={required ? '10 points' : t('Nothing', '无')}
      required={required}
      spellcheck={false}
      value={value}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}
