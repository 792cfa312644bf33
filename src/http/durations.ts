// The histogram of requests. prom-client's own checks and joins the labels for each request, which costs a status a
// twentieth of its time. Here a request only adds to two numbers, and the samples are made when they are asked for.
import { added, getOrAdd } from '../plumbing/collections.js';

const NAME = 'daybit_http_request_duration_seconds';
const BOUNDS = [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, Infinity];

/** The requests of one route that got one status. */
class Series {
  seconds = 0;
  /** For each bound, the requests that took at most that long, and longer than the bound before. */
  readonly counts = BOUNDS.map(() => 0);
}

interface Sample {
  metricName: string;
  labels: Record<string, string | number>;
  value: number;
}

function samplesOf(route: string, status: number, { seconds, counts }: Series): Sample[] {
  const labels = { route, status };
  let total = 0;
  const buckets = BOUNDS.map((bound, index) => {
    total += counts[index] as number;
    return {
      metricName: `${NAME}_bucket`,
      labels: { le: bound === Infinity ? '+Inf' : bound, ...labels },
      value: total,
    };
  });
  return [
    ...buckets,
    { metricName: `${NAME}_sum`, labels, value: seconds },
    { metricName: `${NAME}_count`, labels, value: total },
  ];
}

/** A registry takes it as a metric, since it asks one only for `name` and `get`. */
export class Durations {
  readonly name = NAME;
  readonly #byRoute = new Map<string, Map<number, Series>>();

  /** Gives the function that counts a request of this route. */
  counterFor(route: string): (status: number, seconds: number) => void {
    const byStatus = getOrAdd(this.#byRoute, route, () => new Map<number, Series>());
    return (status, seconds) => {
      const series = byStatus.get(status) ?? added(byStatus, status, new Series());
      series.seconds += seconds;
      (series.counts[BOUNDS.findIndex((bound) => seconds <= bound)] as number)++;
    };
  }

  get(): { name: string; help: string; type: 'histogram'; values: Sample[] } {
    const help = "From a request's headers to its answer. The count is the number of requests.";
    const values = [...this.#byRoute].flatMap(([route, byStatus]) =>
      [...byStatus].flatMap(([status, series]) => samplesOf(route, status, series)),
    );
    return { name: NAME, help, type: 'histogram', values };
  }
}
