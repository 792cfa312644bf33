// The check-ins of the old code in each recipe's last section, with keys and members as its libraries write them.

/**
 * Each writes to `redis`, and gives the days that the recipe's commands must find. `serialized` is the language's own
 * serialization: PHP's `serialize`, and Java's `ObjectOutputStream`. An id of digits is a number to it.
 */
export const oldCheckIns = {
  async php(redis, serialized) {
    await redis.setbit('sign:7:202501', 0, 1);
    await redis.setbit('sign:7:202501', 30, 1);
    await redis.setbit('laravel_database_sign:8:2025-02', 28, 1);
    await redis.setbit('think:sign:2024:9', 365, 1);
    await redis.sadd('signed:20250301', '10', await serialized('11'), await serialized('梅";'));
    // json_encode escapes slashes and all that is not ASCII.
    await redis.sadd('signed:20250302', String.raw`"\u6885\/a"`);
    return [
      '7 2025-01-01',
      '7 2025-01-31',
      '8 2025-02-28',
      '9 2024-12-31',
      '10 2025-03-01',
      '11 2025-03-01',
      '梅"; 2025-03-01',
      '梅/a 2025-03-02',
    ];
  },

  async java(redis, serialized) {
    await redis.setbit('sign:7:202501', 30, 1);
    await redis.setbit(await serialized('sign:1234567890123456789:202502'), 27, 1);
    await redis.setbit(await serialized('sign:梅:202502'), 0, 1);
    await redis.setbit('"sign:8:202503"', 1, 1);
    // Redisson sets one bit with SETBIT, and a whole BitSet with SET.
    await redis.setbit('user:signins:2024:9', 366, 1);
    await redis.set('user:signins:2025:9', Buffer.of(0b0100_0000, 0));
    await redis.sadd(
      await serialized('signed:2025-03-01'),
      await serialized('1234567890123456789'),
      await serialized('bo'),
    );
    // Redisson's JsonJacksonCodec names the class of a Long.
    await redis.sadd('signed:2025-03-02', '10', '"li"', '["java.lang.Long",1234567890123456789]');
    return [
      '7 2025-01-31',
      '1234567890123456789 2025-02-28',
      '梅 2025-02-01',
      '8 2025-03-02',
      '9 2024-12-31',
      '9 2025-01-01',
      '1234567890123456789 2025-03-01',
      'bo 2025-03-01',
      '10 2025-03-02',
      'li 2025-03-02',
      '1234567890123456789 2025-03-02',
    ];
  },
};
