import type { VNode } from 'preact';
import { useLoad } from '../load.js';
import { Failure, Loading } from '../parts/states.js';
import { readRevokes } from './revokes.js';
import { Runs, type RunsProps } from './runs.js';
import { WeekRuns } from './week-runs.js';
import { Year } from './year.js';

/** A user's calendar, and their streaks with what ended each. */
export function Days(props: Omit<RunsProps, 'revokes'>): VNode {
  const { subject, profile } = props;
  const load = useLoad(() => readRevokes(subject), profile.revision);
  // The panels stay while a new entry is read, so that each keeps its place.
  const revokes = load.last;
  if (load.error) return <Failure error={load.error} retry={load.reload} />;
  if (!revokes) return <Loading />;
  return (
    <div class="columns">
      <Year subject={subject} profile={profile} revokes={revokes} />
      <div class="stack fills">
        {profile.status.week && <WeekRuns {...props} revokes={revokes} />}
        <Runs {...props} revokes={revokes} />
      </div>
    </div>
  );
}
