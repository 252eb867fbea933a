// Checks that an array of arrays of an interface can be read as an Object[][] when c2 learns its class late.
public class InterfaceMatrix {
    static final class Holder { Object value; }

    static int getRowLength(Holder holder, int index) {
        return ((Object[][]) holder.value)[index].length;
    }

    static int measureComparables(int index) {
        Holder holder = new Holder();
        holder.value = new Comparable<?>[4][3];
        return getRowLength(holder, index);
    }

    public static void main(String[] args) {
        Holder strings = new Holder();
        strings.value = new String[4][2];
        long sum = 0;
        for (int i = 0; i < 20_000; i++) sum += getRowLength(strings, i & 3) + measureComparables(i & 3);
        System.out.println(sum);
    }
}
