// What a credential may do.

import { quote } from '../plumbing/errors.js';
import { type Issue, type IssueData, issueAt } from '../plumbing/issues.js';
import type { BoostRule } from '../rules/rewards/boost-rule.js';
import type { Ability, ApiKey, Role, TokenClaims } from './results.js';

export type Caller =
  | ({ kind: 'key' } & Pick<ApiKey, 'id' | 'role' | 'label' | 'programs' | 'expiresAt'>)
  | ({ kind: 'token' } & TokenClaims);

/** Who may call an operation over HTTP. */
export interface Access {
  /** The lowest role of a key. */
  role: Role;
  /**
   * A user token needs one of these, and the user, program and room in the path must be its own. Without them, the
   * route takes no token; with `any`, it takes all.
   */
  can?: readonly Ability[] | 'any';
  /**
   * A key that is limited to some programs reaches only the paths that name one of them. This lets it call another route,
   * whose `authorize` or `shown` must then hold it to its programs.
   */
  checksPrograms?: boolean;
}

/** The credential is valid, but does not allow the call. */
export class Forbidden extends Error {
  readonly code = 'forbidden';
  readonly issues: Issue[];

  constructor(message: string, data?: IssueData) {
    super(message);
    this.issues = data ? [issueAt([], message, data)] : [];
  }
}

const RANK: Record<Role, number> = { read: 0, write: 1, admin: 2 };

export function rolesFrom(lowest: Role): Role[] {
  return (Object.keys(RANK) as Role[]).filter((role) => RANK[role] >= RANK[lowest]);
}

function tokenObjection(token: TokenClaims, { can }: Access, params: unknown): string | null {
  if (can === 'any') return null;
  if (!can) return 'A user token cannot do this. Call it from your server, with an API key.';
  if (!can.some((ability) => token.can.includes(ability)))
    return `This token lacks the ability ${can.join(' or ')}. Get one that names it in can.`;
  const { user, program, room } = params as Partial<Record<string, string>>;
  if (user !== undefined && user !== token.user)
    return `This token is not for the user ${quote(user)}. Use its own user.`;
  if (program !== undefined && !token.programs.includes(program))
    return `This token is not for the program ${quote(program)}. Get one that names it in programs.`;
  if (room !== undefined && !token.rooms.includes(room))
    return `This token is not for the room ${quote(room)}. Get one that names it in rooms.`;
  return null;
}

/** Throws unless the caller has this access to the path with these parameters. */
export function demand(caller: Caller, access: Access, params: unknown): void {
  if (caller.kind === 'token') {
    const objection = tokenObjection(caller, access, params);
    if (objection) throw new Forbidden(objection);
  } else if (RANK[caller.role] < RANK[access.role]) {
    const roles = rolesFrom(access.role).join(' or ');
    throw new Forbidden(`This key has the role ${caller.role}. Use one with the role ${roles}.`);
  } else if (caller.programs && !access.checksPrograms && access.can !== 'any') {
    demandProgram(caller, (params as { program?: string }).program);
  }
}

function beyondLimitedKey(how: string): Forbidden {
  return new Forbidden(`This key is limited to some programs, ${how}`, { code: 'limited_key' });
}

export function reaches({ programs }: Caller, program: string): boolean {
  return programs === null || programs.includes(program);
}

/** Throws unless the caller reaches the program or, without one, all that programs share. */
export function demandProgram(caller: Caller, program: string | undefined): void {
  if (caller.programs === null || (program !== undefined && reaches(caller, program))) return;
  const wanted = program === undefined ? 'what all programs share' : `${quote(program)}`;
  throw beyondLimitedKey(`and does not reach ${wanted}. Use a key that does.`);
}

/** Throws unless the caller reaches a program whose entries its wallet's owner would list. It is not told the name. */
export function demandWalletProgram(caller: Caller, program: string): void {
  if (reaches(caller, program)) return;
  throw beyondLimitedKey('and does not reach all that share this wallet. Add own=true, or use a key that does.');
}

/** Throws if a limited key names a tag in a boost: what the boost pays would show who has the tag. */
export function demandTags(caller: Caller, boosts: readonly BoostRule[] = []): void {
  const tagged = boosts.find(({ tag }) => tag !== undefined);
  if (caller.programs === null || !tagged) return;
  throw beyondLimitedKey(
    `and the boost ${quote(tagged.id)} names a tag, which all programs share. Use a key without that limit.`,
  );
}

/** What unsaved rules would pay tells of the levels and expiry of their wallet, so one that is out of reach is left out. */
export function dropUnreachedWallet(caller: Caller, rules: { wallet?: string }): void {
  if (rules.wallet !== undefined && !reaches(caller, rules.wallet)) rules.wallet = undefined;
}

/** Throws if a user token gave a field that only a key may give. */
export function demandKeyFor(field: string, value: unknown, caller: Caller): void {
  if (value !== undefined && caller.kind === 'token')
    throw new Forbidden(`A user token cannot give ${field}. Leave it out, or call from your server.`);
}
