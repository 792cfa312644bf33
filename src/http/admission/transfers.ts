import { limits } from '../../plumbing/limits.js';

export interface Transfer {
  bytes: number;
  readonly startedAtMs: number;
  /** Ends the transfer, and so frees its memory. */
  cut(): void;
}

/**
 * Counts the memory of bodies that are being received, or of those being sent. Clients decide how long that takes, so when
 * memory is short, the slow transfers are cut off to make room.
 */
export class Transfers {
  /** Oldest first. */
  readonly #open = new Set<Transfer>();
  #bytes = 0;

  get bytes(): number {
    return this.#bytes;
  }

  /** Cuts slow transfers until so many more bytes fit, and says whether they do. */
  makeRoom(bytes: number): boolean {
    const fits = (): boolean => this.#bytes + bytes <= limits.transferBytes;
    for (const transfer of this.#open) {
      if (fits() || performance.now() - transfer.startedAtMs < limits.slowTransferMs) break;
      this.end(transfer);
      transfer.cut();
    }
    return fits();
  }

  start(bytes: number, cut: () => void): Transfer {
    const transfer = { bytes: 0, startedAtMs: performance.now(), cut };
    this.#open.add(transfer);
    this.grow(transfer, bytes);
    return transfer;
  }

  /** Does nothing once the transfer has ended. */
  grow(transfer: Transfer, bytes: number): void {
    if (!this.#open.has(transfer)) return;
    transfer.bytes += bytes;
    this.#bytes += bytes;
  }

  end(transfer: Transfer): void {
    if (this.#open.delete(transfer)) this.#bytes -= transfer.bytes;
  }
}
