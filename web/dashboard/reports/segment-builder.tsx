// Edits the segment in the URL's `within` parameter.
import type { VNode } from 'preact';
import { useCatalog, useSource } from '../catalog.js';
import { isNamedRange } from '../named-ranges.js';
import { RemoveButton, Select } from '../parts/fields.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { groupOf, isEditable, KINDS, type Kind, type LinkedSegment, type Operator, parseSegment } from '../segment.js';
import { SpanInput } from './range.js';

const DEEPEST_GROUP = 3;

interface NodeProps {
  segment: LinkedSegment;
  depth: number;
  /** Null removes the node. */
  onChange(segment: LinkedSegment | null): void;
}

function useNewCondition(): (kind: Kind) => LinkedSegment {
  const { name } = useSource('source');
  const { tags, rooms } = useCatalog();
  return (kind) =>
    ({
      active: { active: name, last: 30 },
      firstSeen: { firstSeen: name, last: 30 },
      tag: { tag: tags[0] ?? '' },
      online: { online: rooms[0]?.room ?? '' },
    })[kind];
}

function Condition({ segment, onChange }: NodeProps): VNode {
  const { sources, tags, rooms } = useCatalog();
  const usual = useSource('source');
  const newCondition = useNewCondition();
  const kinds = {
    active: { text: t('active in', '活跃于'), names: sources.map(({ name }) => name) },
    firstSeen: { text: t('first seen in', '首次出现于'), names: sources.map(({ name }) => name) },
    tag: { text: t('tagged', '带有标签'), names: tags },
    online: { text: t('online in', '当前在线于'), names: rooms.map(({ room }) => room) },
  };
  const kind = KINDS.find((name) => name in segment) ?? 'active';
  const offered = Object.entries(kinds).filter(([name, { names }]) => name === kind || names.length > 0);
  const change = (fields: LinkedSegment): void => onChange({ ...segment, ...fields });
  const { last, on, from, to, ...undated } = segment;
  const span = last ? { last } : isNamedRange(on) ? { on } : from && to && { from, to };
  const { today } = sources.find(({ name }) => name === segment[kind]) ?? usual;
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
        value={segment[kind] ?? ''}
        options={kinds[kind].names}
        onChange={(name) => change({ [kind]: name })}
      />
      {!span && on}
      {span && <SpanInput span={span} today={today} onChange={(next) => onChange({ ...undated, ...next })} />}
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

function WrittenCondition({ segment }: NodeProps): VNode {
  return <code>{JSON.stringify(segment, null, 1)}</code>;
}

function Member({ segment, depth, onChange }: NodeProps): VNode {
  const isNegated = 'not' in segment;
  const inner = segment.not ?? segment;
  const Inner = groupOf(inner) ? Group : 'not' in inner ? Member : isEditable(inner) ? Condition : WrittenCondition;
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
  const change = (next: LinkedSegment[], by: Operator = operator): void =>
    onChange(next.length > 0 ? { [by]: next } : null);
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
      segment={parseSegment(param('within') ?? '') ?? { and: [] }}
      depth={0}
      onChange={(segment) => setParams({ within: segment ? JSON.stringify(segment) : undefined })}
    />
  );
}
