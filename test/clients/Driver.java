// Makes the calls that runtimes.ts asks for.
import static java.nio.charset.StandardCharsets.UTF_8;

import com.example.daybit.Daybit;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.ObjectOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.Locale;

public class Driver {
    static Daybit daybit;

    public static void main(String[] unused) throws IOException {
        var out = new PrintStream(System.out, true, UTF_8);
        var in = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String line; (line = in.readLine()) != null; ) {
            String[] args = Arrays.stream(line.split(" ", -1)).map(Driver::decoded).toArray(String[]::new);
            try {
                out.println("{\"result\":" + call(args[0], Arrays.copyOfRange(args, 1, args.length)) + "}");
            } catch (Daybit.Failure failure) {
                String problem = failure.problem.startsWith("{") ? failure.problem : null;
                String key = failure.idempotencyKey == null ? null : '"' + failure.idempotencyKey + '"';
                out.println("{\"failure\":{\"status\":" + failure.status + ",\"problem\":" + problem + ",\"key\":" + key + "}}");
            } catch (IllegalArgumentException bad) {
                out.println("{\"isBadArgument\":true}");
            }
        }
    }

    /** Bytes that are not UTF-8 become what is no text in Java: half of a surrogate pair. */
    static String decoded(String arg) {
        return arg.equals("-") ? null : new String(Base64.getDecoder().decode(arg), UTF_8).replace('\ufffd', '\ud800');
    }

    static String call(String name, String[] args) throws IOException {
        return switch (name) {
            case "connect" -> {
                var retries = new Daybit.Retries(Integer.parseInt(args[3]), millis(args[4]), millis(args[5]));
                daybit = new Daybit(args[0], args[1], args[2], retries);
                yield null;
            }
            case "checkIn" -> checked(args.length == 1 ? daybit.checkIn(args[0]) : daybit.checkIn(args[0], args[1]));
            case "completeTask" -> checked(daybit.completeTask(args[0], args[1], Long.parseLong(args[2]), args[3]));
            case "write" -> checked(daybit.write(args[0], args[1], args[2], args[3]));
            case "status" -> daybit.status(args[0]);
            case "issueToken" -> daybit.issueToken(args[0], Arrays.copyOfRange(args, 1, args.length));
            case "verify" -> new Daybit.Webhook(args[0]).verify(args[1].getBytes(UTF_8), args[2], args[3], args[4]);
            case "serialize" -> serialized(args[0].matches("\\d+") ? Long.valueOf(args[0]) : args[0]);
            default -> throw new IllegalStateException(name);
        };
    }

    static Duration millis(String text) {
        return Duration.ofMillis(Long.parseLong(text));
    }

    static String checked(Daybit.Result result) {
        String outcome = "\"outcome\":\"" + result.outcome().name().toLowerCase(Locale.ROOT) + '"';
        if (!result.json().contains(outcome)) throw new IllegalStateException(result.toString());
        return result.json();
    }

    /** As Spring's JdkSerializationRedisSerializer does. */
    static String serialized(Object value) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (var objects = new ObjectOutputStream(bytes)) {
            objects.writeObject(value);
        }
        return '"' + Base64.getEncoder().encodeToString(bytes.toByteArray()) + '"';
    }
}
