// Amounts as operators type them: "10 points, 1 freezes", and in a prize also "1-10 points".
import type { VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Amounts, PrizeAmounts } from '../../../src/index.js';
import { Mistake } from '../errors.js';
import { t } from '../preferences.js';

export function amountsText(amounts: PrizeAmounts = {}): string {
  return Object.entries(amounts)
    .map(([asset, amount]) => `${[amount].flat().join('-')} ${asset}`)
    .join(', ');
}

/** Null unless every part is an amount with an asset, and no asset is named twice. */
function parse(text: string, takesRanges: boolean): PrizeAmounts | null {
  const amounts = new Map<string, PrizeAmounts[string]>();
  for (const part of text.split(/[,，、]/).filter((item) => item.trim())) {
    const [, low, high, asset] = /^(?:(\d+)\s*[-–~]\s*)?([1-9]\d*)\s+(\S+)$/.exec(part.trim()) ?? [];
    if (!high || !asset || amounts.has(asset) || (low && (!takesRanges || +low > +high))) return null;
    amounts.set(asset, low ? [+low, +high] : +high);
  }
  return Object.fromEntries(amounts);
}

function exampleOf(takesRanges: boolean): string {
  return takesRanges ? '1-10 points, 1 freezes' : '10 points, 1 freezes';
}

function parseOrThrow(text: string, takesRanges: boolean): PrizeAmounts {
  const amounts = parse(text, takesRanges);
  if (amounts) return amounts;
  const example = exampleOf(takesRanges);
  throw new Mistake(`Write “${text}” like this: ${example}`, `请把“${text}”写成这种格式：${example}`);
}

export function amountsOf(text: string): Amounts {
  return parseOrThrow(text, false) as Amounts;
}

export function prizeAmountsOf(text: string): PrizeAmounts {
  return parseOrThrow(text, true);
}

interface AmountsInputProps {
  label: string;
  value: string;
  required?: boolean;
  takesRanges?: boolean;
  onChange(text: string): void;
}

/** A field for amounts. The form around it cannot be submitted while the text does not parse. */
export function AmountsInput({ label, value, required, takesRanges = false, onChange }: AmountsInputProps): VNode {
  const input = useRef<HTMLInputElement>(null);
  const example = exampleOf(takesRanges);
  const problem = parse(value, takesRanges) ? '' : t(`Write it like this: ${example}`, `请按此格式填写：${example}`);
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
