import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import type { ProgramRules } from '../../../src/index.js';
import { assetsIn, USUAL_MAX_FREEZES } from '../assets.js';
import { Checkbox, DAY, Field, TextField } from '../parts/fields.js';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { AmountsInput } from './amounts.js';
import { BoostsPanel } from './boost-fields.js';
import { type Draft, rulesIfSound } from './draft.js';
import { binderOf, type EditProps } from './form-parts.js';
import { HabitsPanel } from './habit-fields.js';
import { labels } from './labels.js';
import { PoolsPanel } from './pool-fields.js';
import { RewardsPanel } from './reward-fields.js';
import { WalletPanel } from './wallet-fields.js';

function MakeUpsPanel(props: EditProps<Draft>): VNode {
  const [bind, label] = [binderOf(props), labels()];
  return (
    <Panel title={label.makeUp} actions={<Checkbox label={t('Allow make-ups', '允许补签')} {...bind('hasMakeUp')} />}>
      {props.value.hasMakeUp && (
        <>
          <div class="fields">
            <TextField label={label.windowDays} type="number" min={1} required {...bind('windowDays')} />
            <TextField
              label={label.perMonth}
              type="number"
              min={0}
              placeholder={t('No limit', '不限')}
              {...bind('perMonth')}
            />
            <Field label={label.cost}>
              <AmountsInput label={label.cost} {...bind('cost')} />
            </Field>
          </div>
          <Checkbox
            label={t('Also days before a user’s first check-in', '允许补签首次签到之前的日期')}
            {...bind('beforeFirstDay')}
          />
        </>
      )}
    </Panel>
  );
}

function DaysPanel(props: EditProps<Draft>): VNode {
  const [bind, label] = [binderOf(props), labels()];
  return (
    <Panel title={t('Days and limits', '时间与限制')}>
      <div class="fields three">
        <TextField
          label={label.timeZone}
          list="zones"
          placeholder={t('The database’s', '与数据库一致')}
          {...bind('timeZone')}
        />
        <TextField {...DAY} label={label.starts} {...bind('starts')} />
        <TextField {...DAY} label={label.ends} {...bind('ends')} />
        <TextField label={label.dayStart} type="time" {...bind('dayStart')} />
        <TextField label={label.lateHours} type="number" min={0} placeholder="48" {...bind('lateHours')} />
        <TextField
          label={label.maxFreezes}
          type="number"
          min={0}
          placeholder={String(USUAL_MAX_FREEZES)}
          {...bind('maxFreezes')}
        />
      </div>
      <datalist id="zones">
        {Intl.supportedValuesOf('timeZone').map((zone) => (
          <option key={zone} value={zone} />
        ))}
      </datalist>
    </Panel>
  );
}

export function RulesFields({ id, ...props }: EditProps<Draft> & { id: string }): VNode {
  const { value: draft } = props;
  const bind = binderOf(props);
  // The choices of assets stay put while an amount is half typed.
  const sound = useRef<ProgramRules>({});
  sound.current = rulesIfSound(draft) ?? sound.current;
  const assets = assetsIn(sound.current);
  return (
    <>
      <RewardsPanel {...bind('rewards')} />
      <BoostsPanel
        {...bind('boosts')}
        rules={[...draft.rewards, ...(draft.tasks ?? [])].map((rule) => rule.id)}
        assets={[...assets, ...draft.pools.map(({ name }) => name)]}
      />
      <PoolsPanel {...bind('pools')} />
      <HabitsPanel {...props} />
      <MakeUpsPanel {...props} />
      <WalletPanel {...props} id={id} assets={assets} />
      <DaysPanel {...props} />
    </>
  );
}
