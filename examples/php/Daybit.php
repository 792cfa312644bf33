<?php
// A client of Daybit's HTTP API for PHP 8, to copy into your project. It needs no package and no extension.
// docs/recipes/php.md shows how to use it.

declare(strict_types=1);

namespace Daybit;

/** A call that got no result. It may have been written all the same, so repeat it only under `idempotencyKey`. */
final class Failure extends \RuntimeException
{
    public function __construct(
        string $message,
        /** Of the last answer, or 0 if none came. */
        public int $status,
        /** Daybit's account of the error, with `code`, `detail` and `issues`. */
        public ?array $problem,
        public ?string $idempotencyKey,
    ) {
        parent::__construct($message);
    }
}

final class Client
{
    /** 409 is a result too: the rules refused, and `reason` says why. */
    private const RESULTS = [200, 201, 409];
    /** No answer, a rate limit, a gateway that lost the answer, an outage, and `outcome_unknown`. */
    private const WORTH_RETRYING = [0, 429, 502, 503, 504];
    private const FIRST_PAUSE_SECONDS = 0.2;

    public function __construct(
        private string $url,
        #[\SensitiveParameter]
        private string $apiKey,
        private string $program = 'daily',
        private int $attempts = 4,
        /** How long an attempt waits to connect, and for each piece of the answer. */
        private float $timeoutSeconds = 5,
        /** Between attempts. A call fails at once if `Retry-After` asks for more. */
        private float $longestPauseSeconds = 5,
    ) {
        if (!preg_match('~^https?://~', $url)) {
            throw new \InvalidArgumentException('url must start with http:// or https://.');
        }
        if (!preg_match('/^[ -~]+$/D', $apiKey)) {
            throw new \InvalidArgumentException('apiKey must be one line of ASCII text, and not empty.');
        }
    }

    /** Without a key, one is made for this call, so that a retry after midnight is not the next day's check-in. */
    public function checkIn(string|int $user, ?string $idempotencyKey = null): array
    {
        return $this->write($user, 'check-ins', [], $idempotencyKey ?? bin2hex(random_bytes(16)));
    }

    /** Make the key from what caused the task, as "order-1042". Each key pays once. */
    public function completeTask(string|int $user, string $task, int $times, string $idempotencyKey): array
    {
        return $this->write($user, 'tasks/' . rawurlencode($task), ['times' => $times], $idempotencyKey);
    }

    /** Any POST under a user's path, such as "grants", "spends" or "make-ups". */
    public function write(string|int $user, string $route, array $body, string $idempotencyKey): array
    {
        return $this->call('POST', "{$this->pathOf($user)}/$route", $body, $idempotencyKey);
    }

    public function status(string|int $user): array
    {
        return $this->call('GET', $this->pathOf($user));
    }

    /** Gives `token` and `expiresAt`, which is what the widget expects from its `token-url`. */
    public function issueToken(string|int $user, array $can = ['read', 'check_in']): array
    {
        // As a JSON number, a long id would lose digits.
        $body = ['user' => (string) $user, 'programs' => [$this->program], 'can' => array_values($can)];
        return $this->call('POST', '/v1/tokens', $body);
    }

    private function pathOf(string|int $user): string
    {
        return '/v1/programs/' . rawurlencode($this->program) . '/users/' . rawurlencode((string) $user);
    }

    /** Every attempt sends the same bytes under the same key, so Daybit writes at most once. */
    private function call(string $method, string $path, ?array $body = null, ?string $idempotencyKey = null): array
    {
        $headers = ["Authorization: Bearer $this->apiKey", 'Content-Type: application/json'];
        if ($idempotencyKey !== null) {
            $headers[] = 'Idempotency-Key: ' . self::fitForHeader($idempotencyKey);
        }
        $request = stream_context_create(['http' => [
            'method' => $method,
            'header' => $headers,
            'content' => $body === null ? '' : json_encode($body, JSON_THROW_ON_ERROR),
            'timeout' => $this->timeoutSeconds,
            'ignore_errors' => true,
            'follow_location' => 0,
        ]]);

        for ($attempt = 1; ; $attempt++) {
            [$status, $head, $text] = self::send(rtrim($this->url, '/') . $path, $request);
            $json = json_decode($text, true);
            $json = is_array($json) ? $json : null;
            if (in_array($status, self::RESULTS, true)) {
                if ($json !== null) {
                    return $json;
                }
                [$status, $text] = [0, 'The answer broke off, or is not JSON.'];
            }
            $pause = max($this->backoffSeconds($attempt), self::retryAfterSeconds($head));
            $mayWait = $attempt < $this->attempts && $pause <= $this->longestPauseSeconds;
            if (!$mayWait || !in_array($status, self::WORTH_RETRYING, true)) {
                $cause = $status === 0 ? $text : rtrim("$status " . ($json['detail'] ?? ''));
                throw new Failure("$method $path failed: $cause", $status, $json, $idempotencyKey);
            }
            usleep((int) ($pause * 1e6));
        }
    }

    /** Gives the answer's status, headers and body. Without an answer, the status is 0 and the body is the cause. */
    private static function send(string $url, $request): array
    {
        $cause = 'No answer came.';
        // Streams report a fault as a warning, which frameworks would turn into an exception.
        set_error_handler(function (int $level, string $warning) use (&$cause): bool {
            $cause = $warning;
            return true;
        });
        try {
            $stream = fopen($url, 'r', false, $request);
            $head = $stream ? implode("\n", stream_get_meta_data($stream)['wrapper_data']) : '';
            if (!preg_match('~^HTTP/\S+ (\d{3})~', $head, $found)) {
                return [0, '', $cause];
            }
            return [(int) $found[1], $head, (string) stream_get_contents($stream)];
        } finally {
            restore_error_handler();
        }
    }

    /** It doubles with each attempt, and is partly random so that callers do not all come back at once. */
    private function backoffSeconds(int $attempt): float
    {
        $most = min(self::FIRST_PAUSE_SECONDS * 2 ** ($attempt - 1), $this->longestPauseSeconds);
        return $most * (random_int(50, 100) / 100);
    }

    private static function retryAfterSeconds(string $head): float
    {
        $value = preg_match('/^Retry-After:(.+)/mi', $head, $found) ? trim($found[1]) : '0';
        return is_numeric($value) ? (float) $value : (int) strtotime($value) - time();
    }

    /** Percent-encodes what a header would lose or change, and % itself so that different keys stay different. */
    private static function fitForHeader(string $key): string
    {
        return preg_replace_callback('/[^!-~]|["%]/', fn (array $byte) => rawurlencode($byte[0]), $key);
    }
}

/** Checks that an event came from Daybit, as https://www.standardwebhooks.com describes. */
final class Webhook
{
    private const TOLERANCE_SECONDS = 300;

    private string $key;

    public function __construct(#[\SensitiveParameter] string $secret)
    {
        $this->key = str_starts_with($secret, 'whsec_') ? (string) base64_decode(substr($secret, 6), true) : '';
        if (strlen($this->key) < 24) {
            throw new \InvalidArgumentException('secret must be whsec_ and base64, as Daybit gave it.');
        }
    }

    /**
     * Takes the body as it came, and the headers webhook-id, webhook-timestamp and webhook-signature.
     * Gives the event, or null if it is forged or stale.
     */
    public function verify(string $body, ?string $id, ?string $timestamp, ?string $signatures): ?array
    {
        if ($id === null || $signatures === null || !preg_match('/^\d{1,12}$/D', $timestamp ?? '')) {
            return null;
        }
        if (abs(time() - (int) $timestamp) > self::TOLERANCE_SECONDS) {
            return null;
        }
        $expected = 'v1,' . base64_encode(hash_hmac('sha256', "$id.$timestamp.$body", $this->key, true));
        // For a day after a change of the secret, there are two.
        foreach (explode(' ', $signatures) as $signature) {
            if (hash_equals($expected, $signature)) {
                return json_decode($body, true, flags: JSON_THROW_ON_ERROR);
            }
        }
        return null;
    }
}
