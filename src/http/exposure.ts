import { BlockList, isIPv6 } from 'node:net';

const loopback = new BlockList();
loopback.addSubnet('127.0.0.0', 8);
loopback.addAddress('::1', 'ipv6');

/**
 * Whether other machines can reach a server, by its address or through a proxy. Anyone can then guess at its key, and
 * what it prints is likely to be kept in a log.
 */
export function isExposed({ host, trustProxy }: { host: string; trustProxy?: boolean | string | string[] }): boolean {
  return Boolean(trustProxy) || !(host === 'localhost' || loopback.check(host, isIPv6(host) ? 'ipv6' : 'ipv4'));
}
