import { execFileSync } from 'node:child_process';
import { join } from 'node:path';

/** A self-signed certificate, which is therefore its own authority. `names` is such as `DNS:localhost,IP:127.0.0.1`. */
export function makeCertificate(folder, name, names) {
  const [cert, key] = [join(folder, `${name}.pem`), join(folder, `${name}.key`)];
  const request = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1'.split(' ');
  const subject = ['-subj', `/CN=${name}`, '-addext', `subjectAltName=${names}`];
  execFileSync('openssl', [...request, ...subject, '-out', cert, '-keyout', key], { stdio: 'pipe' });
  return { cert, key };
}
