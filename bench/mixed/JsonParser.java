import java.util.*;

/** A recursive-descent parser builds maps and lists from JSON text, and a walk adds them up. */
public class JsonParser extends Harness {
    final String text;
    int at;

    JsonParser() {
        Rng rng = new Rng(41);
        StringJoiner rows = new StringJoiner(",", "[", "]");
        for (int i = 0; i < 400; i++) {
            rows.add("{\"id\":" + i + ",\"name\":\"item " + rng.next(9999) + "\",\"tags\":[" + rng.next(50) + "," + rng.next(50) + "],\"live\":" + (i % 3 == 0) + "}");
        }
        text = rows.toString();
    }

    Object value() {
        switch (text.charAt(at)) {
            case '{':
                Map<String, Object> members = new LinkedHashMap<>();
                while (text.charAt(at++) != '}') {
                    String key = (String) value();
                    at++;
                    members.put(key, value());
                }
                return members;
            case '[':
                List<Object> items = new ArrayList<>();
                while (text.charAt(at++) != ']') items.add(value());
                return items;
            case '"':
                int start = at + 1;
                at = text.indexOf('"', start) + 1;
                return text.substring(start, at - 1);
            case 't':
            case 'f':
                boolean truth = text.startsWith("true", at);
                at += truth ? 4 : 5;
                return truth;
            default:
                long number = 0;
                while (Character.isDigit(text.charAt(at))) number = number * 10 + text.charAt(at++) - '0';
                return number;
        }
    }

    static long weigh(Object value) {
        long sum = 0;
        if (value instanceof Map<?, ?> members) for (var member : members.entrySet()) sum += weigh(member.getKey()) * weigh(member.getValue());
        else if (value instanceof List<?> items) for (Object item : items) sum += weigh(item);
        else sum = value.hashCode();
        return sum;
    }

    @Override long step(int n) {
        at = 0;
        return weigh(value());
    }

    public static void main(String[] args) throws Exception { new JsonParser().measure(args, 400); }
}
