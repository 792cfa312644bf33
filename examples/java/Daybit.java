// A client of Daybit's HTTP API for Java 17, to copy into your project. It needs no library. Java has no JSON parser
// of its own, so answers are given as text, for the one that you use. docs/recipes/java.md shows how to use it.
package com.example.daybit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Make one, and share it between threads. */
public final class Daybit {
    public enum Outcome { RECORDED, DUPLICATE, REFUSED }

    /** {@code json} has the {@code rewards}, the user's {@code status} and a refusal's {@code reason}. */
    public record Result(Outcome outcome, String json) {}

    /** The timeout is for each attempt. A call fails at once if Retry-After asks for more than the longest pause. */
    public record Retries(int attempts, Duration timeout, Duration longestPause) {
        public static final Retries DEFAULT = new Retries(4, Duration.ofSeconds(5), Duration.ofSeconds(5));
    }

    /** A call that got no result. It may have been written all the same, so repeat it only under its key. */
    public static final class Failure extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** Of the last answer, or 0 if none came. */
        public final int status;
        /** That answer's body. Daybit's is JSON with {@code code}, {@code detail} and {@code issues}. */
        public final String problem;
        public final String idempotencyKey;

        private Failure(HttpRequest request, Answer answer, String idempotencyKey) {
            super(request.method() + " " + request.uri().getRawPath() + " failed: " + answer.describe(), answer.cause);
            this.status = answer.status;
            this.problem = answer.body;
            this.idempotencyKey = idempotencyKey;
        }
    }

    private record Answer(int status, String body, boolean isJson, long retryAfterMillis, Throwable cause) {
        static Answer none(Throwable cause) {
            return new Answer(0, "", false, 0, cause);
        }

        String describe() {
            return cause == null ? status + " " + body : cause.toString();
        }
    }

    /** 409 is a result too: the rules refused. */
    private static final Set<Integer> RESULTS = Set.of(200, 201, 409);
    /** No answer, a rate limit, a gateway that lost the answer, an outage, and outcome_unknown. */
    private static final Set<Integer> WORTH_RETRYING = Set.of(0, 429, 502, 503, 504);
    private static final long FIRST_PAUSE_MILLIS = 200;

    private final HttpClient http;
    private final String url;
    private final String apiKey;
    private final String program;
    private final Retries retries;

    public Daybit(String url, String apiKey, String program) {
        this(url, apiKey, program, Retries.DEFAULT);
    }

    public Daybit(String url, String apiKey, String program, Retries retries) {
        if (apiKey == null || !apiKey.matches("[ -~]+")) {
            throw new IllegalArgumentException("apiKey must be one line of ASCII text, and not empty.");
        }
        this.http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(retries.timeout)
                .build();
        this.url = url.replaceAll("/+$", "");
        this.apiKey = apiKey;
        this.program = program;
        this.retries = retries;
    }

    /** Makes a key for this call, so that a retry after midnight is not the next day's check-in. */
    public Result checkIn(String user) {
        return checkIn(user, UUID.randomUUID().toString());
    }

    public Result checkIn(String user, String idempotencyKey) {
        return write(user, "check-ins", "{}", idempotencyKey);
    }

    /** Make the key from what caused the task, as "order-1042". Each key pays once. */
    public Result completeTask(String user, String task, long times, String idempotencyKey) {
        return write(user, "tasks/" + fitForPath(task), "{\"times\":" + times + "}", idempotencyKey);
    }

    /** Any POST under a user's path, such as "grants", "spends" or "make-ups". */
    public Result write(String user, String route, String json, String idempotencyKey) {
        Objects.requireNonNull(idempotencyKey, "idempotencyKey");
        Answer answer = call(pathOf(user) + "/" + route, json, idempotencyKey);
        Outcome outcome = switch (answer.status) {
            case 201 -> Outcome.RECORDED;
            case 200 -> Outcome.DUPLICATE;
            default -> Outcome.REFUSED;
        };
        return new Result(outcome, answer.body);
    }

    /** Gives JSON. */
    public String status(String user) {
        return call(pathOf(user), null, null).body;
    }

    /** Gives JSON with {@code token} and {@code expiresAt}, which is what the widget expects from its token-url. */
    public String issueToken(String user, String... can) {
        String abilities = Arrays.stream(can).map(Daybit::jsonString).collect(Collectors.joining(","));
        String json = "{\"user\":%s,\"programs\":[%s],\"can\":[%s]}";
        return call("/v1/tokens", json.formatted(jsonString(user), jsonString(program), abilities), null).body;
    }

    private String pathOf(String user) {
        return "/v1/programs/" + fitForPath(program) + "/users/" + fitForPath(user);
    }

    /** A POST, or without JSON a GET. Every attempt has the same bytes and key, so Daybit writes at most once. */
    private Answer call(String path, String json, String idempotencyKey) {
        var builder = HttpRequest.newBuilder(URI.create(url + path)).header("Authorization", "Bearer " + apiKey);
        if (json != null) {
            builder.header("Content-Type", "application/json").POST(BodyPublishers.ofByteArray(utf8(json)));
        }
        if (idempotencyKey != null) builder.header("Idempotency-Key", fitForHeader(idempotencyKey));
        HttpRequest request = builder.build();

        try {
            for (int attempt = 1; ; attempt++) {
                Answer answer = send(request);
                if (RESULTS.contains(answer.status) && answer.isJson) return answer;
                long pause = Math.max(backoffMillis(attempt), answer.retryAfterMillis);
                boolean mayWait = attempt < retries.attempts && pause <= retries.longestPause.toMillis();
                if (!mayWait || !WORTH_RETRYING.contains(answer.status)) {
                    throw new Failure(request, answer, idempotencyKey);
                }
                Thread.sleep(pause);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new Failure(request, Answer.none(interrupted), idempotencyKey);
        }
    }

    private Answer send(HttpRequest request) throws InterruptedException {
        // A request's own timeout ends when the headers arrive, so a body that stalls would be waited for forever.
        var pending = http.sendAsync(request, BodyHandlers.ofString(UTF_8));
        try {
            HttpResponse<String> response = pending.get(retries.timeout.toMillis(), TimeUnit.MILLISECONDS);
            boolean isJson = response.headers().firstValue("Content-Type").orElse("").startsWith("application/json");
            long retryAfter = response.headers().firstValue("Retry-After").map(Daybit::retryAfterMillis).orElse(0L);
            return new Answer(response.statusCode(), response.body(), isJson, retryAfter, null);
        } catch (ExecutionException broken) {
            return Answer.none(broken.getCause());
        } catch (TimeoutException late) {
            return Answer.none(late);
        } finally {
            pending.cancel(true);
        }
    }

    /** It doubles with each attempt, and is partly random so that callers do not all come back at once. */
    private long backoffMillis(int attempt) {
        double most = Math.min(FIRST_PAUSE_MILLIS * Math.pow(2, attempt - 1), retries.longestPause.toMillis());
        return (long) (most * ThreadLocalRandom.current().nextDouble(0.5, 1));
    }

    private static long retryAfterMillis(String header) {
        if (header.matches("\\d{1,15}")) return Long.parseLong(header) * 1000;
        try {
            var date = ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME);
            return Duration.between(Instant.now(), date).toMillis();
        } catch (DateTimeParseException unreadable) {
            return 0;
        }
    }

    /** URLEncoder is for forms: it writes a space as +, which in a path is a plus sign. */
    private static String fitForPath(String text) {
        return percentEncoded(text, code -> Character.isLetterOrDigit(code) || "-._~".indexOf(code) >= 0);
    }

    /** Encodes what a header would lose or change, and % itself so that different keys stay different. */
    private static String fitForHeader(String key) {
        return percentEncoded(key, code -> code != '"' && code != '%');
    }

    /** Keeps those of the visible ASCII characters that {@code keeps} accepts. */
    private static String percentEncoded(String text, IntPredicate keeps) {
        var encoded = new StringBuilder();
        for (byte code : utf8(text)) {
            if (code >= '!' && code <= '~' && keeps.test(code)) encoded.append((char) code);
            else encoded.append("%%%02X".formatted(code));
        }
        return encoded.toString();
    }

    private static String jsonString(String text) {
        var json = new StringBuilder("\"");
        for (char code : text.toCharArray()) {
            if (code < ' ' || code == '"' || code == '\\') json.append("\\u%04x".formatted((int) code));
            else json.append(code);
        }
        return json.append('"').toString();
    }

    /** By itself, getBytes writes ? for half of a surrogate pair, and so would make one user of many. */
    private static byte[] utf8(String text) {
        if (!UTF_8.newEncoder().canEncode(text)) throw new IllegalArgumentException("A lone surrogate in " + text);
        return text.getBytes(UTF_8);
    }

    /** Checks that an event came from Daybit, as https://www.standardwebhooks.com describes. */
    public static final class Webhook {
        private static final long TOLERANCE_SECONDS = 300;

        private final SecretKeySpec key;

        public Webhook(String secret) {
            if (secret == null || !secret.matches("whsec_[A-Za-z0-9+/]{32,}={0,2}")) {
                throw new IllegalArgumentException("secret must be whsec_ and base64, as Daybit gave it.");
            }
            key = new SecretKeySpec(Base64.getDecoder().decode(secret.substring("whsec_".length())), "HmacSHA256");
        }

        /**
         * Takes the body as it came, and the headers webhook-id, webhook-timestamp and webhook-signature. Gives the
         * event as JSON, or null if it is forged or stale.
         */
        public String verify(byte[] body, String id, String timestamp, String signatures) {
            if (id == null || signatures == null || timestamp == null || !timestamp.matches("\\d{1,12}")) return null;
            if (Math.abs(Instant.now().getEpochSecond() - Long.parseLong(timestamp)) > TOLERANCE_SECONDS) return null;
            byte[] expected = ("v1," + sign(id + "." + timestamp + ".", body)).getBytes(UTF_8);
            // For a day after a change of the secret, there are two.
            for (String signature : signatures.split(" ")) {
                if (MessageDigest.isEqual(expected, signature.getBytes(UTF_8))) return new String(body, UTF_8);
            }
            return null;
        }

        private String sign(String prefix, byte[] body) {
            try {
                Mac mac = Mac.getInstance(key.getAlgorithm());
                mac.init(key);
                mac.update(prefix.getBytes(UTF_8));
                return Base64.getEncoder().encodeToString(mac.doFinal(body));
            } catch (GeneralSecurityException impossible) {
                throw new IllegalStateException("Every Java has HmacSHA256.", impossible);
            }
        }
    }
}
