import type { VNode } from 'preact';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { Boxes, freeId } from './boxes.js';
import { binderOf, Choice, type EditProps, Text, Tick } from './controls.js';
import { type BoardDraft, boardDraftOf, type Draft } from './draft.js';
import { boardName, choices, labels } from './labels.js';

function BoardFields(props: EditProps<BoardDraft>): VNode {
  const [bind, label, choice] = [binderOf(props), labels(), choices()];
  return (
    <div class="fields four">
      <Text label={t('Board id', '排行榜 ID')} {...bind('id')} />
      <Choice label={label.ranks} options={choice.ranks} {...bind('ranks')} />
      {props.value.ranks === 'asset' && <Text label={label.asset} list="assets" {...bind('asset')} />}
      <Choice label={label.boardPer} options={choice.boardPer} {...bind('per')} />
    </div>
  );
}

export function BoardsPanels(props: EditProps<Draft>): VNode {
  const [bind, label] = [binderOf(props), labels()];
  const added = boardDraftOf({ id: freeId('board', props.value.boards), asset: 'points', per: 'month' });
  return (
    <>
      <Panel
        title={label.boards}
        hint={t(
          'Every program has the boards of days and streaks. These rank users by an amount, from when they are saved.',
          '每个活动都自带天数榜和连签榜。这里添加的榜单按数量排名，从保存时开始统计。',
        )}
      >
        <Boxes {...bind('boards')} nameOf={boardName} add={[t('Add board', '添加排行榜'), added]}>
          {(board) => <BoardFields {...board} />}
        </Boxes>
      </Panel>
      <Panel
        title={t('Today’s place', '今日签到名次')}
        hint={t(
          'Tells each user that they were the 1st, 2nd or 3rd today, and lists them on a board.',
          '告诉用户自己是今天第几个签到的，并生成今日榜。',
        )}
      >
        <Tick label={label.places} {...bind('places')} />
      </Panel>
    </>
  );
}
