// The buttons beside a user's name.
import type { VNode } from 'preact';
import { useMay } from '../parts/states.js';
import { t } from '../preferences.js';
import type { CorrectionProps } from './correction.js';
import { DeductDialog, deductibleAssets } from './deduct.js';
import { EndExcuseDialog, ExcuseDialog } from './excuse.js';
import { GrantDialog } from './grant.js';
import { MergeDialog } from './merge.js';
import type { Profile } from './profile.js';
import { changeName, type RestrictionChange, RestrictionDialog } from './restrictions.js';
import { RevokeDialog } from './revoke.js';

export type Draw = (props: CorrectionProps) => VNode;

export function Actions({ profile, onOpen }: { profile: Profile; onOpen(draw: Draw): void }): VNode {
  const [mayWrite, mayWriteEverywhere] = [useMay('write'), useMay('write', 'everywhere')];
  const { today, lastDay, hidden, blocked } = profile.status;
  const { excusedThrough } = profile.history;
  const button = (name: string, isAllowed: boolean, draw: Draw): VNode => (
    <button type="button" disabled={!isAllowed} onClick={() => onOpen(draw)}>
      {name}
    </button>
  );
  const change = (name: RestrictionChange): VNode =>
    button(changeName(name), mayWriteEverywhere, (props) => <RestrictionDialog {...props} change={name} />);
  return (
    <>
      <div class="row">
        {button(t('Excuse', '豁免'), mayWrite, (props) => (
          <ExcuseDialog {...props} days={{ from: today, to: today }} />
        ))}
        {excusedThrough &&
          button(t('End the excuse', '结束豁免'), mayWrite, (props) => (
            <EndExcuseDialog {...props} through={excusedThrough} />
          ))}
        {button(t('Revoke', '撤销'), mayWrite, (props) => (
          <RevokeDialog {...props} day={lastDay ?? today} />
        ))}
        {button(t('Grant', '发放'), mayWrite, (props) => (
          <GrantDialog {...props} />
        ))}
        {deductibleAssets(profile).length > 0 &&
          button(t('Deduct', '扣减'), mayWrite, (props) => <DeductDialog {...props} />)}
      </div>
      <div class="row apart">
        {/* A block hides the user whatever else is set. */}
        {!blocked && change(hidden ? 'show' : 'hide')}
        {change(blocked ? 'unblock' : 'block')}
        {button(t('Merge', '合并'), mayWriteEverywhere, (props) => (
          <MergeDialog {...props} />
        ))}
      </div>
    </>
  );
}
