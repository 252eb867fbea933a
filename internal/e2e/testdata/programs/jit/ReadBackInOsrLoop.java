// flags: -Xbatch
// Checks a loop, entered by OSR, that stores a value through an Object[] alias and reads it back through the Link[].
public class ReadBackInOsrLoop {
    static class Link {
        Link next = this;
        int value = 5;
    }
    record Color(int argb) {}

    static long fillCell(Link[] links, Object value, int count) {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            try {
                Object[] cells = links;
                cells[1] = value;
                sum += links[1].next.value;
            } catch (ArrayStoreException notLink) {
                sum--;
            }
        }
        return sum;
    }

    public static void main(String[] args) {
        Object[] values = {new Color(0x100001), new Link() {}, new Color(0x100001), new Link()};
        Link[] links = new Link[8];
        long total = 0;
        for (int i = 0; i < 12; i++) total += fillCell(links, values[i % 4], 50_000);
        System.out.println(total);
    }
}
