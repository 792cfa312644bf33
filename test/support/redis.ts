import { Cluster, Redis } from 'ioredis';
import { onTestFinished } from 'vitest';

/** A client of the test's own, closed when it ends. */
export async function connectRedis({ redis }) {
  const client = Array.isArray(redis) ? new Cluster(redis) : new Redis(redis);
  onTestFinished(() => client.disconnect());
  await client.ping();
  return client;
}

/** Every key of an installation, with its type, and the fields of a hash or the set bits of a string. */
export async function redisContents(options) {
  const client = await connectRedis(options);
  const nodes = client.isCluster ? client.nodes('master') : [client];
  const keys = (await Promise.all(nodes.map((node) => node.keys(`${options.redisPrefix}:*`)))).flat();
  const describe = async (key) => {
    const type = await client.type(key);
    return {
      key,
      type,
      fields: type === 'hash' ? await client.hkeys(key) : [],
      bits: type === 'string' ? await client.bitcount(key) : 0,
    };
  };
  return Promise.all(keys.map(describe));
}
