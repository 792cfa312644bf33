// Edits the segment in the URL's `within` parameter.
import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { ProgramInfo } from '../../../src/index.js';
import { api } from '../api.js';
import { useSource } from '../catalog.js';
import { useLoad } from '../load.js';
import { RemoveButton, Select } from '../parts/fields.js';
import { t } from '../preferences.js';
import { param, setParams } from '../route.js';
import { groupOf, type LinkedSegment, type Operator, parseSegment } from '../segment.js';
import { Condition, USUAL_DAYS } from './segment-condition.js';

const DEEPEST_GROUP = 3;

interface NodeProps {
  segment: LinkedSegment;
  depth: number;
  /** For the names of their assets. */
  programs: ProgramInfo[];
  /** Null removes the node. */
  onChange(segment: LinkedSegment | null): void;
}

function Member({ segment, depth, programs, onChange }: NodeProps): VNode {
  const isNegated = 'not' in segment;
  const inner = segment.not ?? segment;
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
          programs={programs}
          onChange={(next: LinkedSegment | null) => onChange(next && isNegated ? { not: next } : next)}
        />
      </div>
      <RemoveButton label={t('Remove condition', '删除条件')} onClick={() => onChange(null)} />
    </div>
  );
}

function Group({ segment, depth, programs, onChange }: NodeProps): VNode {
  const { operator, members } = groupOf(segment) ?? { operator: 'and', members: [segment] };
  const newCondition = { active: useSource('source').name, ...USUAL_DAYS };
  const addButton = useRef<HTMLButtonElement>(null);
  const change = (next: LinkedSegment[], by: Operator = operator): void =>
    onChange(next.length > 0 ? { [by]: next } : null);
  const remove = (index: number): void => {
    addButton.current?.focus();
    change(members.toSpliced(index, 1));
  };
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
          programs={programs}
          onChange={(next) => (next ? change(members.with(index, next)) : remove(index))}
        />
      ))}
      <div class="row">
        <button ref={addButton} type="button" onClick={() => change([...members, newCondition])}>
          {t('Add condition', '添加条件')}
        </button>
        {depth < DEEPEST_GROUP && members.length > 0 && (
          <button type="button" class="plain" onClick={() => change([...members, { or: [newCondition] }])}>
            {t('Add group', '添加条件组')}
          </button>
        )}
      </div>
    </div>
  );
}

export function SegmentBuilder(): VNode {
  const programs = useLoad(() => api<ProgramInfo[]>('programs'), null);
  return (
    <Group
      segment={parseSegment(param('within') ?? '') ?? { and: [] }}
      depth={0}
      programs={programs.data ?? []}
      onChange={(segment) => setParams({ within: segment ? JSON.stringify(segment) : undefined })}
    />
  );
}
