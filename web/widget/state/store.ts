// What an element knows of one user, and how it and its page hear of it.
import type { Amounts, LedgerEntry, ProgramRules, Status, WriteResult } from '../../../src/index.js';
import { ApiError } from '../../shared/http.js';
import type { Attempt, Order } from './attempt.js';
import type { Client } from './client.js';
import { SignInError } from './sign-in.js';
import type { Snapshot } from './snapshot.js';

/** A reply that takes longer than this is late, and the card says so. */
export const LATE_MS = 2500;

/** A make-up or a purchase that waits to be confirmed. */
export interface Offer {
  order: Order;
  dryRun: WriteResult;
  /** Read along with the dry run. */
  before: Status;
  /** What it gives. A draw stands under its pool's name. */
  promised: Amounts;
  /** True if it replaces an offer whose price no longer held. */
  hasNewPrice: boolean;
}

/** What every element's state has. */
export interface ReadState {
  snapshot?: { status: Status };
  /** Since when a read has been under way, by `performance.now()`. */
  readingSinceMs?: number;
  /** Why the snapshot is missing or out of date. */
  readError?: ApiError;
  /** Why the last tap came to nothing. */
  tapError?: ApiError;
  /** Set while a price is being asked for. */
  pricing?: { sinceMs: number };
  /** A price that waits to be confirmed. */
  offer?: unknown;
}

/** The state of an element that writes. */
export interface WriteState extends ReadState {
  snapshot?: { status: Status; rules: ProgramRules };
  /** The order whose offer has been asked for, until it arrives. */
  pricing?: { order: Order; sinceMs: number };
  offer?: Offer;
  attempt?: Attempt;
  /** The entries whose draws are on screen. They stay until the next write or the next day. */
  prizes?: LedgerEntry[];
}

/** The calendar's state. */
export interface State extends WriteState {
  snapshot?: Snapshot;
  /** The month that the user has picked, until it arrives. */
  turningTo?: string;
}

export interface Listener {
  emit(type: string, detail: unknown): void;
  onChange(): void;
  onWrite(user: string | undefined): void;
}

export function asApiError(cause: unknown): ApiError {
  return cause instanceof ApiError ? cause : new ApiError(500, 'internal', String(cause));
}

/** The store emits nothing once its client is closed, so a late reply for one user is never shown to the next. */
export class Store<Known extends ReadState = State> {
  state = {} as Known;
  readonly #client: Client;
  readonly #listener: Listener;

  constructor(client: Client, listener: Listener) {
    this.#client = client;
    this.#listener = listener;
  }

  set(changes: Partial<Known> | ReadState): void {
    this.state = { ...this.state, ...changes };
    if (!this.#client.isClosed) this.#listener.onChange();
  }

  emit(type: string, detail: unknown): void {
    if (!this.#client.isClosed) this.#listener.emit(type, detail);
  }

  /** Makes the user's other elements on the page read again. */
  announceWrite(): void {
    if (!this.#client.isClosed) this.#listener.onWrite(this.#client.user);
  }

  /** Shows an error, and tells the page unless `isQuiet`. If the user may have signed out, the card is emptied. */
  fail(kind: 'readError' | 'tapError', error: ApiError, isQuiet = false): void {
    const isUnknownUser = error instanceof SignInError ? !error.isOutage : error.status === 401;
    this.set(isUnknownUser ? { snapshot: undefined, offer: undefined, readError: error } : { [kind]: error });
    if (!isQuiet) this.emit('error', { code: error.code, message: error.message });
  }
}
