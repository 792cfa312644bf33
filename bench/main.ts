// npm run bench -- [name[:part,...] ...]. docs/benchmarks.md has the method and the latest figures.
import { cpus } from 'node:os';
import { analytics } from './analytics.js';
import { funnels } from './analytics-funnels.js';
import { boards } from './boards.js';
import { builds } from './builds.js';
import { campaigns, everyUser } from './campaigns.js';
import { checkIns } from './check-in.js';
import { citus } from './citus.js';
import { estimates } from './estimate.js';
import { friends, habits } from './habits.js';
import { hundredMillion } from './hundred-million/main.js';
import { importFormats, imports, importUsers } from './import.js';
import { ledgerPeak } from './ledger-peak.js';
import { ledgerSizes } from './ledger-size.js';
import { points } from './points.js';
import { withRig } from './rig.js';
import { segments } from './segments.js';
import { sizes } from './size.js';
import { soak } from './soak.js';
import { onSqlite } from './sqlite.js';
import { statusReads } from './status.js';

const benchmarks = {
  'check-in': checkIns,
  builds,
  campaigns,
  'every-user': everyUser,
  estimate: estimates,
  points,
  boards,
  habits,
  friends,
  sqlite: onSqlite,
  status: statusReads,
  size: sizes,
  'ledger-size': ledgerSizes,
  'ledger-peak': ledgerPeak,
  citus,
  analytics,
  segments,
  funnels,
  import: imports,
  'import-formats': importFormats,
  'import-users': importUsers,
  soak,
};
/** These run only when they are named, and start servers of their own. */
const onRequest = { 'hundred-million': hundredMillion };
const names = [...Object.keys(benchmarks), ...Object.keys(onRequest)];
const asked = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(benchmarks)).map((text) =>
  text.split(':'),
);
const unknown = asked.map(([name]) => name).find((name) => !names.includes(name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${names.join(', ')}.`);
  process.exit(2);
}

// The servers are stopped on exit, which a bare signal would skip.
process.on('SIGINT', () => process.exit(130));
console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}`);
for (const [name, parts] of asked) {
  if (Object.hasOwn(onRequest, name)) await onRequest[name](parts?.split(','));
  else await withRig((rig) => benchmarks[name](rig, parts?.split(',')));
}
