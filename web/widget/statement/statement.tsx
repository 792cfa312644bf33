// <daybit-statement>
import type { VNode } from 'preact';
import { controllerOf } from '../controller.js';
import { Session, type Settings } from '../state/session.js';
import { Debts } from '../view/debts.js';
import { Expiring } from '../view/expiring.js';
import { ReadCard } from '../view/read-card.js';
import type { Wording } from '../view/wording.js';
import { Lines } from './lines.js';
import { type Snapshot, type State, StatementReader } from './reader.js';
import css from './statement.css?inline';

class StatementSession extends Session<State> {
  readonly reader: StatementReader;

  constructor(settings: Settings, firstAsset: string | null) {
    super(settings);
    this.reader = new StatementReader(this.client, this.store, firstAsset);
  }
}

interface StatementProps {
  session: StatementSession;
  snapshot: Snapshot;
  wording: Wording;
}

function Balances({ session, snapshot: { assets, asset: shown, status }, wording }: StatementProps): VNode {
  const balances = new Map(Object.entries(status.balances));
  return (
    <ul class="assets" part="balances" aria-label={wording.t('Balances', '我的余额')}>
      {assets.map((asset) => {
        const amount = balances.get(asset) ?? 0;
        return (
          <li key={asset}>
            <button type="button" aria-pressed={asset === shown} onClick={() => session.reader.choose(asset)}>
              <b>{wording.number(amount)}</b> {wording.asset(asset, amount)}
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function Statement(props: StatementProps): VNode {
  const { session, snapshot, wording } = props;
  const { status, asset } = snapshot;
  const { wantsMore = false, readingSinceMs } = session.state;
  return (
    <>
      <h2 part="title">{wording.t('Statement', '收支明细')}</h2>
      <Balances {...props} />
      <Debts debts={status.overpaid.filter((debt) => debt.asset === asset)} wording={wording} />
      <Expiring status={status} asset={asset} wording={wording} />
      <Lines
        snapshot={snapshot}
        reader={session.reader}
        isReadingMore={wantsMore && readingSinceMs !== undefined}
        wording={wording}
      />
    </>
  );
}

export const statement = controllerOf({
  css,
  open: (settings, element) => new StatementSession(settings, element.getAttribute('asset')),
  view: (session, wording) => (
    <ReadCard
      session={session}
      wording={wording}
      unavailable={wording.t('Your statement is not available right now.', '明细暂时不可用，请稍后再试。')}
    >
      {session.state.snapshot && <Statement session={session} snapshot={session.state.snapshot} wording={wording} />}
    </ReadCard>
  ),
});
