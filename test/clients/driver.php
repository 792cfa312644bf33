<?php
// Makes the calls that runtimes.ts asks for.
require_once __DIR__ . '/../../examples/php/Daybit.php';

// As Laravel and ThinkPHP do.
set_error_handler(fn (int $level, string $message) => throw new ErrorException($message));

while (($line = fgets(STDIN)) !== false) {
    $args = array_map(fn (string $arg) => $arg === '-' ? null : base64_decode($arg), explode(' ', rtrim($line, "\n")));
    $name = array_shift($args);
    try {
        if ($name === 'connect') {
            [$url, $key, $program, $attempts, $timeoutMs, $pauseMs] = $args;
            $daybit = new Daybit\Client($url, $key, $program, (int) $attempts, $timeoutMs / 1000, $pauseMs / 1000);
        }
        // An id from a column of integers is an int.
        $user = (string) (int) $args[0] === $args[0] ? (int) $args[0] : $args[0];
        $answer = ['result' => match ($name) {
            'connect' => null,
            'checkIn' => $daybit->checkIn($user, $args[1] ?? null),
            'completeTask' => $daybit->completeTask($user, $args[1], (int) $args[2], $args[3]),
            'write' => $daybit->write($user, $args[1], json_decode($args[2], true), $args[3]),
            'status' => $daybit->status($user),
            'issueToken' => $daybit->issueToken($user, array_slice($args, 1)),
            'verify' => (new Daybit\Webhook($args[0]))->verify(...array_slice($args, 1)),
            'serialize' => base64_encode(serialize($user)),
        }];
    } catch (Daybit\Failure $failure) {
        $answer = ['failure' => ['status' => $failure->status, 'problem' => $failure->problem, 'key' => $failure->idempotencyKey]];
    } catch (InvalidArgumentException | JsonException) {
        $answer = ['isBadArgument' => true];
    }
    echo json_encode($answer), "\n";
}
