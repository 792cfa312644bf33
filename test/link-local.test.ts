// Functions only. Nothing here opens a connection, or asks a real resolver.
import { isIP } from 'node:net';
import { expect, test } from 'vitest';
import { webhookOptions } from '../src/operations/webhooks.js';

const faultOf = (host) => webhookOptions.url.safeParse(`http://${host}/hook`).error?.issues[0].message;

/** Stands for DNS, in which every name has these addresses. */
const resolvingTo =
  (...addresses) =>
  (_name, { all }, callback) => {
    const found = addresses.map((address) => ({ address, family: isIP(address) }));
    if (found.length === 0) callback(new Error('ENOTFOUND'));
    else if (all) callback(null, found);
    else callback(null, found[0].address, found[0].family);
  };

test.each([
  '169.254.0.1',
  '169.254.255.255:8080',
  '169.254.0.1.',
  '2851995649',
  '0xa9.0376.1',
  '[fe80::1]',
  '[FEBF::1]',
  '[::ffff:169.254.0.1]',
  '[::ffff:0:a9fe:1]',
  '[::169.254.0.1]',
  '[64:ff9b::169.254.0.1]',
  '[2002:a9fe:1::1]',
  '[fd00:ec2::254]',
  '100.100.100.200',
])('a URL at %s is refused', (host) => {
  expect(faultOf(host)).toMatch(/link-local/);
});

test('its neighbours, private networks and this machine are not', () => {
  const hosts = ['169.253.255.255', '169.255.0.0', '10.0.0.1', '127.0.0.1', '[::1]', '[fec0::1]', 'fe80.example'];
  expect(hosts.filter(faultOf)).toEqual([]);
});

test('a name is refused, on saving and on connecting, if any of its addresses is link-local', async () => {
  const { refuseLinkLocalName, refusingLinkLocal } = await import('../src/webhooks/link-local.js');
  const connecting = (resolve, all) =>
    new Promise((done) => refusingLinkLocal(resolve)('shop.example', { all }, (error, found) => done(error ?? found)));
  const refusal = { code: 'invalid_input', message: expect.stringMatching(/link-local.*shop\.example/) };

  for (const addresses of [['169.254.0.1'], ['fe80::1%eth0'], ['::ffff:169.254.0.1'], ['10.0.0.1', 'fe80::1']]) {
    await expect(refuseLinkLocalName('shop.example', resolvingTo(...addresses))).rejects.toMatchObject(refusal);
    expect(await connecting(resolvingTo(...addresses), true)).toMatchObject(refusal);
  }
  expect(await connecting(resolvingTo('169.254.0.1'), false)).toMatchObject(refusal);
  expect(await connecting(resolvingTo('10.0.0.1'), false)).toBe('10.0.0.1');
  expect(await connecting(resolvingTo(), true)).toMatchObject({ message: 'ENOTFOUND' });
  for (const resolve of [resolvingTo('10.0.0.1'), resolvingTo()]) await refuseLinkLocalName('shop.example', resolve);
});
