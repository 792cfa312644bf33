/**
 * Remembers values under keys of several parts, without the cost of joining the parts: `tree.at(a).at(b).value`. Once it is
 * full it keeps what it has, and gives an empty branch for each new key.
 */
export class KeyTree<Value> {
  #value: Value | undefined;
  #branches: Map<string | number, KeyTree<Value>> | undefined;
  /** Shared by all branches. */
  readonly #room: { left: number };

  private constructor(room: { left: number }) {
    this.#room = room;
  }

  /** Each branch takes 1 of the room, and each value its size. */
  static withRoom<Value>(room: number): KeyTree<Value> {
    return new KeyTree({ left: room });
  }

  get value(): Value | undefined {
    return this.#value;
  }

  at(key: string | number): KeyTree<Value> {
    const known = this.#branches?.get(key);
    if (known) return known;
    const branch = new KeyTree<Value>(this.#room);
    if (this.#room.left > 0) {
      this.#room.left--;
      this.#branches ??= new Map();
      this.#branches.set(key, branch);
    }
    return branch;
  }

  /** Gives the value back. */
  keep(value: Value, size = 0): Value {
    if (this.#room.left > 0) {
      this.#room.left -= size;
      this.#value = value;
    }
    return value;
  }
}
