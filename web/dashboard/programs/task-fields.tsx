import type { VNode } from 'preact';
import { Panel } from '../parts/panel.js';
import { t } from '../preferences.js';
import { Boxes, freeId } from './boxes.js';
import { binderOf, Choice, type EditProps, FromAndTo, NUMBER, Text } from './controls.js';
import { type Draft, type TaskDraft, taskDraftOf } from './draft.js';
import { blanks, choices, labels, taskName } from './labels.js';

function TaskFields(props: EditProps<TaskDraft>): VNode {
  const [bind, label, blank] = [binderOf(props), labels(), blanks()];
  return (
    <>
      <div class="fields three">
        <Text label={t('Task id', '任务 ID')} {...bind('id')} />
        <Text label={label.give} placeholder={blank.nothing} {...bind('give')} />
        <Text {...NUMBER} label={label.taskEvery} placeholder="1" {...bind('every')} />
      </div>
      <div class="fields four">
        <Text {...NUMBER} label={label.limit} placeholder={blank.noLimit} {...bind('limit')} />
        <Choice label={label.taskPer} options={choices().taskPer} {...bind('per')} />
        <FromAndTo {...props} />
      </div>
    </>
  );
}

export function TasksPanel(props: EditProps<Draft>): VNode {
  const added = taskDraftOf({ id: freeId('task', props.value.tasks), give: { points: 10 }, per: 'day', limit: 1 });
  return (
    <Panel
      title={labels().tasks}
      hint={t(
        'Other ways to earn, such as an order or an invitation. Your server reports each one by the task’s id.',
        '签到之外的获取方式，如下单、邀请好友。由你的服务端按任务 ID 上报完成情况。',
      )}
    >
      <Boxes {...binderOf(props)('tasks')} nameOf={taskName} add={[t('Add task', '添加任务'), added]}>
        {(task) => <TaskFields {...task} />}
      </Boxes>
    </Panel>
  );
}
