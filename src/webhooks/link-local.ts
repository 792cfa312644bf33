// Clouds serve a machine's credentials at link-local addresses, so no webhook may be aimed at one.
import { lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { invalid } from '../plumbing/errors.js';
import { withDeadline } from '../plumbing/waiting.js';

const LOOKUP_MS = 2000;

const refused = new BlockList();
// This also matches the mapped form, ::ffff:169.254.0.0.
refused.addSubnet('169.254.0.0', 16);
refused.addSubnet('fe80::', 10, 'ipv6');
// The other ways to carry IPv4 in IPv6: compatible, translated, NAT64 and 6to4.
for (const prefix of ['::', '::ffff:0:', '64:ff9b::']) refused.addSubnet(`${prefix}a9fe:0`, 112, 'ipv6');
refused.addSubnet('2002:a9fe::', 32, 'ipv6');
// Alibaba Cloud, and AWS over IPv6, have that service outside the link-local ranges.
refused.addAddress('100.100.100.200');
refused.addAddress('fd00:ec2::254', 'ipv6');

/** `host` is an IP address, or a URL's `hostname`. A name gives false. */
export function isLinkLocal(host: string): boolean {
  const address = host.replace(/^\[|\]$|%.*/g, '');
  const version = isIP(address);
  return version !== 0 && refused.check(address, version === 4 ? 'ipv4' : 'ipv6');
}

export function linkLocalError(host: string): Error {
  return invalid(`url leads to a link-local address, by ${host}. Give the address of your own endpoint.`);
}

/** A DNS lookup for connections, which then use the very addresses that were checked. Node skips it for an IP address. */
export function refusingLinkLocal(resolve: LookupFunction = lookup): LookupFunction {
  return (name, options, callback) =>
    resolve(name, options, (error, found, family) => {
      const addresses = error ? [] : [found].flat().map((one) => (typeof one === 'string' ? one : one.address));
      callback(addresses.some(isLinkLocal) ? linkLocalError(name) : error, found, family);
    });
}

/** For saving an endpoint. A name that does not resolve passes: it may not exist yet, and each connection checks again. */
export async function refuseLinkLocalName(name: string, resolve: LookupFunction = lookup): Promise<void> {
  // An IPv6 address in its brackets would be looked up as a name.
  if (name.startsWith('[')) return;
  const resolving = new Promise<boolean>((answer) =>
    resolve(name, { all: true }, (error, found) =>
      answer(!error && Array.isArray(found) && found.some(({ address }) => isLinkLocal(address))),
    ),
  );
  if (await withDeadline(resolving, LOOKUP_MS, () => new Error('late')).catch(() => false)) throw linkLocalError(name);
}
