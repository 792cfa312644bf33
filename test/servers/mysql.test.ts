import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { readForeignTable } from '../../src/sql/foreign.js';
import { parseMysqlUrl } from '../../src/sql/mysql-url.js';
import { startProxy } from '../faults/proxy.js';
import { has } from '../faults/rig.js';
import { makeCertificate } from '../support/certificates.js';
import { sqlCommand, startMysql } from '../support/servers.js';
import { createDatabase, open, query, servers } from '../support/storage.js';
import { until } from '../support/until.js';
import { diagnosis, openWithProgram } from './daybit.js';

describe.skipIf(!has('mysql'))('MySQL with TLS and a binary log', () => {
  let folder;
  let server;
  let database;
  let own;
  let other;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'daybit-tls-'));
    own = makeCertificate(folder, 'server', 'IP:127.0.0.1');
    other = makeCertificate(folder, 'other', 'DNS:localhost');
    server = await startMysql([`--ssl-cert=${own.cert}`, `--ssl-key=${own.key}`, '--log-bin=log', '--server-id=1']);
    database = await createDatabase(server.url);
    await sqlCommand(database, 'CREATE TABLE old (id INT); INSERT INTO old VALUES (7)');
  });
  afterAll(async () => {
    await server?.stop();
    rmSync(folder, { recursive: true });
  });

  async function readOld(url) {
    for await (const page of readForeignTable(url, 'old', ['id'])) return page;
  }

  /** Whether the network shows the statements, of Daybit's own connections and of an import's. */
  async function isInTheClear(options, url = database) {
    const proxy = await startProxy(url);
    const sent = [];
    proxy.onRequest = (text) => void sent.push(text);
    await query(`${proxy.url}?${options}`, 'SELECT 12345');
    expect(await readOld(`${proxy.url}?${options}`)).toEqual([[7n]]);
    const seen = sent.join('');
    return [seen.includes('SELECT 12345'), seen.includes('FROM `old`')];
  }

  test.each([
    'ssl-mode=REQUIRED',
    'sslMode=PREFERRED',
    'sslmode=require',
    'useSSL=true&requireSSL=true&verifyServerCertificate=false',
    'tls=skip-verify',
    'sslaccept=accept_invalid_certs',
    'ssl={"rejectUnauthorized":false}',
  ])('%s encrypts', async (options) => {
    expect(await isInTheClear(options)).toEqual([false, false]);
  });

  test.each(['', 'ssl-mode=DISABLED', 'useSSL=false&allowPublicKeyRetrieval=true', 'ssl=false&charset=utf8mb4'])(
    '"%s" does not encrypt',
    async (options) => {
      expect(await isInTheClear(options)).toEqual([true, true]);
    },
  );

  test.each(['ssl-mode=VERIFY_CA', 'sslmode=verify-full', 'ssl=true', 'ssl={}', 'tls=true', 'sslaccept=strict'])(
    '%s refuses a certificate that nobody vouches for',
    async (options) => {
      await expect(query(`${database}?${options}`, 'SELECT 1')).rejects.toThrow(/self.signed/);
      await expect(readOld(`${database}?${options}`)).rejects.toThrow(/self.signed/);
    },
  );

  test('VERIFY_IDENTITY checks the host, and VERIFY_CA only the authority', async () => {
    const checked = `ssl-mode=VERIFY_IDENTITY&ssl-ca=${own.cert}`;
    const byName = database.replace('127.0.0.1', 'localhost');
    expect(await isInTheClear(checked)).toEqual([false, false]);
    await expect(query(`${byName}?${checked}`, 'SELECT 1')).rejects.toThrow(/does not match/);
    await expect(readOld(`${byName}?${checked}`)).rejects.toThrow(/does not match/);
    expect(await readOld(`${byName}?ssl-mode=VERIFY_CA&ssl-ca=${own.cert}`)).toEqual([[7n]]);
    await expect(readOld(`${database}?ssl-mode=REQUIRED&ssl-ca=${other.cert}`)).rejects.toThrow(/self.signed/);
  });

  test('whatever asks for a check of the certificate checks the host, unless VERIFY_CA is named', async () => {
    const byName = database.replace('127.0.0.1', 'localhost');
    const json = encodeURIComponent(JSON.stringify({ ca: readFileSync(own.cert, 'utf8') }));
    const beside = [
      'ssl-mode=REQUIRED',
      'ssl={}',
      'verifyServerCertificate=true',
      'trustServerCertificate=false',
      'ssl_verify_cert=true',
      'ssl=Amazon%20RDS',
    ];
    for (const options of [`ssl=${json}`, `ssl-ca=${own.cert}`, ...beside.map((one) => `${one}&ssl-ca=${own.cert}`)]) {
      await expect(query(`${byName}?${options}`, 'SELECT 1'), options).rejects.toThrow(/does not match.*VERIFY_CA/);
      await expect(readOld(`${byName}?${options}`), options).rejects.toThrow(/does not match/);
      expect(await readOld(`${database}?${options}`)).toEqual([[7n]]);
      expect(await readOld(`${byName}?${options}&ssl-mode=VERIFY_CA`)).toEqual([[7n]]);
    }
  });

  test("the driver's certificates for Amazon RDS are used with a check of the host", () => {
    expect(parseMysqlUrl('mysql://db/daybit?ssl=Amazon%20RDS').options.ssl).toMatchObject({
      ca: expect.arrayContaining([expect.stringContaining('BEGIN CERTIFICATE')]),
      rejectUnauthorized: true,
      verifyIdentity: true,
    });
  });

  test('a server without TLS is refused, unless TLS is only preferred', async () => {
    // MySQL, and MariaDB from 11 on, make a certificate for themselves unless told not to.
    const [{ version }] = await sqlCommand(database, 'SELECT VERSION() AS version');
    let serverUrl = servers.mysql;
    if (!version.startsWith('10.')) {
      const bare = await startMysql([version.includes('MariaDB') ? '--skip-ssl' : '--tls-version=']);
      onTestFinished(() => bare.stop());
      serverUrl = bare.url;
    }
    const plain = await createDatabase(serverUrl);
    await sqlCommand(plain, 'CREATE TABLE old (id INT); INSERT INTO old VALUES (7)');
    await expect(query(`${plain}?useSSL=true`, 'SELECT 1')).rejects.toThrow(/not support secure/);
    await expect(readOld(`${plain}?useSSL=true`)).rejects.toThrow(/not support secure/);
    expect(await isInTheClear('ssl-mode=PREFERRED', plain)).toEqual([true, true]);
  });

  test.each([
    ['ssl-mode=hunter2', /"ssl-mode" has a value/],
    ['trustCertificateKeyStorePassword=hunter2', /not one that Daybit knows/],
    ['ssl={"passphrase":"hunter2","verifyHost":true}', /field "verifyHost"/],
    ['ssl={hunter2', /not valid JSON/],
    ['ssl-ca=/no/such/hunter2', /cannot be read/],
    ['useSSL=false&ssl-mode=REQUIRED', /both on and off/],
  ])('%s is refused, without its value', async (options, message) => {
    for (const attempt of [(url) => query(url, 'SELECT 1'), readOld]) {
      const error = await attempt(`${database}?${options}`).catch((error) => error);
      expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringMatching(message) });
      expect(error.message).not.toContain('hunter2');
    }
  });

  test('health has a problem for each setting that can lose a commit, until it is mended', async () => {
    await sqlCommand(database, 'SET GLOBAL innodb_flush_log_at_trx_commit = 2, GLOBAL sync_binlog = 0');
    const daybit = await open({ database });
    const problems = [/innodb_flush_log_at_trx_commit is 2.*Set it to 1/, /sync_binlog is 0/].map((words) => ({
      code: 'not_durable',
      detail: expect.stringMatching(words),
    }));
    expect(await daybit.health()).toMatchObject({ ok: true, problems });
    await sqlCommand(database, 'SET GLOBAL innodb_flush_log_at_trx_commit = 1, GLOBAL sync_binlog = 1');
    await until(async () => (await daybit.health()).problems.length === 0);
  });

  test('an administrator writes nothing to a server with read_only, and writes again once that is off', async () => {
    await (await openWithProgram({ database })).close();
    await sqlCommand(database, 'SET GLOBAL read_only = 1');
    onTestFinished(() => sqlCommand(database, 'SET GLOBAL read_only = 0'));
    const p = (await open({ database, onError() {} })).program('p');
    await expect(p.checkIn('kai')).rejects.toThrow(/is read-only.*Nothing was written/);
    expect((await p.status('kai')).totalDays).toBe(0);
    await sqlCommand(database, 'SET GLOBAL read_only = 0');
    await until(() => p.checkIn('kai'));
  });

  test('binlog_format=STATEMENT fails doctor, writes name it, and they go on once it is changed', async () => {
    await (await openWithProgram({ database })).close();
    await sqlCommand(database, 'SET GLOBAL binlog_format = STATEMENT');
    onTestFinished(() => sqlCommand(database, 'SET GLOBAL binlog_format = ROW'));
    const daybit = await open({ database, onError() {} });
    expect(await diagnosis(daybit, 'SQL binary log')).toMatchObject({ status: 'failure' });
    await expect(daybit.program('p').checkIn('mei')).rejects.toThrow(/Set binlog_format to ROW or MIXED/);

    await sqlCommand(database, 'SET GLOBAL binlog_format = MIXED');
    await until(() => daybit.program('p').checkIn('mei'));
    expect(await diagnosis(daybit, 'SQL binary log')).toMatchObject({ status: 'ok' });
  });
});
