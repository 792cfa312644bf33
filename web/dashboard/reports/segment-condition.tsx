// The fields of one condition of a segment.
import type { VNode } from 'preact';
import { useId } from 'preact/hooks';
import type { ProgramInfo } from '../../../src/index.js';
import { assetsIn, FREEZES } from '../assets.js';
import { useCatalog, useSource } from '../catalog.js';
import { Select } from '../parts/fields.js';
import { t } from '../preferences.js';
import { KINDS, type Kind, type LinkedSegment, latestDays } from '../segment.js';
import { NumberInput } from './number-input.js';
import { DaysInput } from './segment-days.js';

export const USUAL_DAYS = latestDays(30);

interface FieldsProps {
  segment: LinkedSegment;
  onChange(segment: LinkedSegment): void;
}

/** The assets that the rules of a program's wallet name, with the program's own first. */
function assetsOf(id: string | undefined, programs: ProgramInfo[]): string[] {
  const own = programs.find((program) => program.id === id);
  if (!own) return [];
  const walletOf = (program: ProgramInfo): string => program.rules.wallet ?? program.id;
  const sharing = programs.filter((program) => walletOf(program) === walletOf(own));
  return [...new Set([own, ...sharing].flatMap(({ rules }) => assetsIn(rules)))];
}

function ActiveDays({ segment, onChange }: FieldsProps): VNode {
  const { atLeast, inARow, ...rest } = segment;
  const isInARow = inARow !== undefined;
  const change = (days: number | undefined, inRow: boolean): void =>
    onChange({ ...rest, ...(inRow ? { inARow: days ?? 1 } : { atLeast: days }) });
  return (
    <span class="check">
      {t('on at least', '至少')}
      <NumberInput
        label={t('Fewest active days', '最少活跃天数')}
        value={inARow ?? atLeast}
        min={1}
        placeholder="1"
        onChange={(days) => change(days, isInARow)}
      />
      <Select
        label={t('How days are counted', '天数的计算方式')}
        value={isInARow ? 'row' : 'all'}
        options={{ all: t('days in all', '天（累计）'), row: t('days in a row', '天（连续）') }}
        onChange={(way) => change(inARow ?? atLeast, way === 'row')}
      />
    </span>
  );
}

/** A grant can name any asset, so the rules' own are only suggested. */
function Asset({ segment, assets, onChange }: FieldsProps & { assets: string[] }): VNode {
  const list = useId();
  return (
    <>
      <input
        aria-label={t('Asset', '资产')}
        list={list}
        value={segment.asset ?? ''}
        onInput={({ currentTarget }) => onChange({ ...segment, asset: currentTarget.value })}
      />
      <datalist id={list}>
        {assets.map((asset) => (
          <option key={asset} value={asset} />
        ))}
      </datalist>
    </>
  );
}

function Bounds({ segment, onChange }: FieldsProps): VNode {
  const isAmount = 'balance' in segment;
  return (
    <span class="check">
      {t('from', '从')}
      <NumberInput
        label={t('At least', '下限')}
        value={segment.atLeast}
        min={1}
        placeholder="1"
        isAmount={isAmount}
        onChange={(atLeast) => onChange({ ...segment, atLeast })}
      />
      {t('to', '到')}
      <NumberInput
        label={t('At most', '上限')}
        value={segment.atMost}
        min={1}
        placeholder={t('any', '不限')}
        isAmount={isAmount}
        onChange={(atMost) => onChange({ ...segment, atMost })}
      />
      {!isAmount && t('days', '天')}
    </span>
  );
}

export function Condition({ segment, programs, onChange }: FieldsProps & { programs: ProgramInfo[] }): VNode {
  const { sources, tags, rooms } = useCatalog();
  const usual = useSource('source');
  const sourceNames = sources.map(({ name }) => name);
  const programNames = sources.flatMap(({ name, kind }) => (kind === 'program' ? name : []));
  const kinds = {
    active: { text: t('active in', '活跃于'), names: sourceNames },
    firstSeen: { text: t('first seen in', '首次出现于'), names: sourceNames },
    streak: { text: t('on a streak in', '正在连签'), names: programNames },
    balance: { text: t('holding a balance in', '持有余额'), names: programNames },
    tag: { text: t('tagged', '带有标签'), names: tags },
    online: { text: t('online in', '当前在线于'), names: rooms.map(({ room }) => room) },
  };
  const kind = KINDS.find((name) => name in segment) ?? 'active';
  const name = segment[kind] ?? '';
  const offered = Object.entries(kinds).filter(([other, { names }]) => other === kind || names.length > 0);
  const { on, from, to, ...undated } = segment;

  const assetIn = (program: string): string => {
    const assets = assetsOf(program, programs);
    return assets.find((asset) => asset === segment.asset) ?? assets.find((asset) => asset !== FREEZES) ?? 'points';
  };
  const changeKind = (next: Kind): void => {
    const { names } = kinds[next];
    const nextName = [name, usual.name].find((one) => names.includes(one)) ?? names[0] ?? '';
    const days = (on ?? from) ? { on, from, to } : USUAL_DAYS;
    onChange({
      [next]: nextName,
      ...((next === 'active' || next === 'firstSeen') && days),
      ...(next === 'balance' && { asset: assetIn(nextName) }),
    });
  };
  return (
    <>
      <Select
        label={t('Condition', '条件')}
        value={kind}
        options={Object.fromEntries(offered.map(([other, { text }]) => [other, text]))}
        onChange={(next) => changeKind(next as Kind)}
      />
      <Select
        label={t('Name', '名称')}
        value={name}
        options={kinds[kind].names}
        onChange={(next) => onChange({ ...segment, [kind]: next, ...(kind === 'balance' && { asset: assetIn(next) }) })}
      />
      {(kind === 'active' || kind === 'firstSeen') && (
        <DaysInput
          days={{ on, from, to }}
          today={(sources.find((source) => source.name === name) ?? usual).today}
          onChange={(days) => onChange({ ...undated, ...days })}
        />
      )}
      {kind === 'active' && <ActiveDays segment={segment} onChange={onChange} />}
      {kind === 'balance' && <Asset segment={segment} assets={assetsOf(name, programs)} onChange={onChange} />}
      {(kind === 'streak' || kind === 'balance') && (
        <>
          <Bounds segment={segment} onChange={onChange} />
          <span class="quiet">
            {t(
              'Up to a minute old. For 0, pick “Is not” and leave both numbers empty.',
              '数据最多延迟一分钟。要找为 0 的用户，请选“排除”并将两个数字留空。',
            )}
          </span>
        </>
      )}
    </>
  );
}
