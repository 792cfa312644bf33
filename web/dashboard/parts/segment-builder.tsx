// Edits the segment in the URL's `within` parameter.
import type { VNode } from 'preact';
import type { Segment } from '../../../src/index.js';
import { addDays } from '../../shared/days.js';
import { useCatalog, useSource } from '../catalog.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { DayInput, RemoveButton, Select } from './fields.js';

const OPERATORS = ['and', 'or', 'xor'] as const;
const DEEPEST_GROUP = 3;

type Operator = (typeof OPERATORS)[number];
type Kind = 'active' | 'firstSeen' | 'tag' | 'online';

interface NodeProps {
  segment: Segment;
  depth: number;
  /** Null removes the node. */
  onChange(segment: Segment | null): void;
}

export function segmentInUrl(): Segment | undefined {
  const text = param('within');
  try {
    return text && JSON.parse(text);
  } catch {
    throw new Error('The segment in this link is cut short or damaged. Ask for the link again.');
  }
}

function groupOf(segment: Segment): { operator: Operator; members: Segment[] } | undefined {
  const operator = OPERATORS.find((name) => name in segment);
  return operator && { operator, members: (segment as Record<Operator, Segment[]>)[operator] };
}

function useNewCondition(): (kind: Kind) => Segment {
  const { name, today } = useSource('source');
  const { tags, rooms } = useCatalog();
  const span = { from: addDays(today, -29), to: today };
  return (kind) =>
    ({
      active: { active: name, ...span },
      firstSeen: { firstSeen: name, ...span },
      tag: { tag: tags[0] ?? '' },
      online: { online: rooms[0]?.room ?? '' },
    })[kind];
}

function Condition({ segment, onChange }: NodeProps): VNode {
  const { sources, tags, rooms } = useCatalog();
  const newCondition = useNewCondition();
  const kinds = {
    active: { text: t('active in', '活跃于'), names: sources.map(({ name }) => name) },
    firstSeen: { text: t('first seen in', '首次出现于'), names: sources.map(({ name }) => name) },
    tag: { text: t('tagged', '带有标签'), names: tags },
    online: { text: t('online in', '当前在线于'), names: rooms.map(({ room }) => room) },
  };
  const kind = (Object.keys(kinds) as Kind[]).find((name) => name in segment) ?? 'active';
  const offered = Object.entries(kinds).filter(([name, { names }]) => name === kind || names.length > 0);
  const change = (fields: object): void => onChange({ ...segment, ...fields });
  return (
    <>
      <Select
        label={t('Condition', '条件')}
        value={kind}
        options={Object.fromEntries(offered.map(([name, { text }]) => [name, text]))}
        onChange={(next) => onChange(newCondition(next as Kind))}
      />
      <Select
        label={t('Name', '名称')}
        value={(segment as Record<Kind, string>)[kind]}
        options={kinds[kind].names}
        onChange={(name) => change({ [kind]: name })}
      />
      {'on' in segment && segment.on}
      {'from' in segment && (
        <span class="range">
          <DayInput label={t('First day', '起始日')} value={segment.from} onChange={(from) => change({ from })} />
          –
          <DayInput label={t('Last day', '截止日')} value={segment.to} onChange={(to) => change({ to })} />
        </span>
      )}
      {'active' in segment && (
        <label class="check">
          {t('on at least', '至少')}
          <input
            type="number"
            class="short"
            min="1"
            placeholder="1"
            value={segment.atLeast ?? ''}
            onInput={(event) => change({ atLeast: event.currentTarget.valueAsNumber || undefined })}
          />
          {t('days', '天')}
        </label>
      )}
    </>
  );
}

function Member({ segment, depth, onChange }: NodeProps): VNode {
  const isNegated = 'not' in segment;
  const inner = isNegated ? segment.not : segment;
  const Inner = groupOf(inner) ? Group : 'not' in inner ? Member : Condition;
  return (
    <div class="condition">
      <div class="row">
        <Select
          label={t('Include or exclude', '包含或排除')}
          value={isNegated ? 'not' : 'is'}
          options={{ is: t('Is', '包含'), not: t('Is not', '排除') }}
          onChange={(value) => onChange(value === 'not' ? { not: inner } : inner)}
        />
        <Inner
          segment={inner}
          depth={depth + 1}
          onChange={(next) => onChange(next && isNegated ? { not: next } : next)}
        />
      </div>
      <RemoveButton label={t('Remove condition', '删除条件')} onClick={() => onChange(null)} />
    </div>
  );
}

function Group({ segment, depth, onChange }: NodeProps): VNode {
  const { operator, members } = groupOf(segment) ?? { operator: 'and', members: [segment] };
  const newCondition = useNewCondition();
  const change = (next: Segment[], by: Operator = operator): void =>
    onChange(next.length > 0 ? ({ [by]: next } as Segment) : null);
  return (
    <div class={depth > 0 ? 'group nested' : 'group'}>
      {members.length > 0 ? (
        <Select
          label={t('How conditions combine', '条件组合方式')}
          value={operator}
          options={{
            and: t('Match all of these', '满足以下全部条件'),
            or: t('Match any of these', '满足以下任一条件'),
            xor: t('Match an odd number of these', '满足以下奇数个条件'),
          }}
          onChange={(next) => change(members, next)}
        />
      ) : (
        <p class="quiet">{t('No conditions yet.', '还没有条件。')}</p>
      )}
      {members.map((member, index) => (
        <Member
          key={index}
          segment={member}
          depth={depth}
          onChange={(next) => change(next ? members.with(index, next) : members.toSpliced(index, 1))}
        />
      ))}
      <div class="row">
        <button type="button" onClick={() => change([...members, newCondition('active')])}>
          {t('Add condition', '添加条件')}
        </button>
        {depth < DEEPEST_GROUP && members.length > 0 && (
          <button type="button" class="plain" onClick={() => change([...members, { or: [newCondition('active')] }])}>
            {t('Add group', '添加条件组')}
          </button>
        )}
      </div>
    </div>
  );
}

export function SegmentBuilder(): VNode {
  return (
    <Group
      segment={segmentInUrl() ?? { and: [] }}
      depth={0}
      onChange={(segment) => setParams({ within: segment ? JSON.stringify(segment) : undefined })}
    />
  );
}
