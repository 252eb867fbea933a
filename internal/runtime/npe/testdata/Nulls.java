import java.lang.reflect.*;
import java.util.*;

/** Prints the name and NullPointerException message of each case. */
public class Nulls {
    static Nulls shared;
    static int[][] grid = new int[400][];
    static boolean yes = true, no;
    Nulls next;
    Nulls[] all = new Nulls[3];
    int count;
    long total;

    static Nulls none(int i, String s, Object[] o, StringBuilder b, List<?> l) { return null; }
    static int zero() { return 0; }
    static Nulls[] some() { return new Nulls[1]; }
    private void hidden(long a, double b) {}
    Nulls loop() { next = this; return this; }

    void caseField() { next.count++; }
    void caseAssignLong() { next.total = 1; }
    void caseStatic() { shared.hidden(1, 2); }
    void caseResult() { none(0, "", null, null, null).count = 1; }
    void caseConstantIndex() { grid[300][0] = 1; }
    void caseFieldIndex() { all[count].count = 1; }
    void caseCallIndex() { all[zero()].count = 1; }
    void caseComputedIndex() { all[count + 1].count = 1; }
    void caseElementIndex() { int[] at = {1}; int i = 0; all[at[i]].count = 1; }
    void caseElementOfResult() { some()[0].count = 1; }
    void caseFieldOfResult() { loop().all[0].count = 1; }
    void caseFieldOfNew() { new Nulls().next.count = 1; }
    void caseLongChain() { loop(); next.next.next.next.next.next.all[0].count = 1; }
    void caseDeepArray() { int[][][][][][][] a = new int[1][1][1][1][1][1][]; a[0][0][0][0][0][0][0] = 1; }
    void caseLiteral() { throw null; }
    void caseCast(Object o) { ((String) o).length(); }
    void caseEitherPath() { (yes ? next : shared).count = 1; }
    void caseLock(Object o) { synchronized (o) { count++; } }
    void caseInterface(List<String> list) { list.add(0, ""); }
    void caseUnbox(Integer i) { count = i; }
    void caseClone(int[] a) { a.clone(); }
    void caseLength(char[] a) { count = a.length; }
    void caseBooleans(boolean[] a) { yes = a[0]; }
    void caseDoubles(double[] a) { a[0] = 1; }
    void caseObjects(Object[] a) { a[0] = this; }
    void caseExplicit() { throw new NullPointerException(); }
    static void caseAfterWide(long l, StringBuilder b) { b.append("x"); }
    static void caseOverwritten(Object o) { o = null; o.hashCode(); }
    static void caseWrittenOnOnePath(Object o) { if (no) o = ""; o.hashCode(); }
    static void caseWrittenOnFirstPath(Object o) { if (no) o = ""; else zero(); o.hashCode(); }
    static void caseWrittenOnSecondPath(Object o) { if (yes) zero(); else o = ""; o.hashCode(); }
    static void caseWrittenInLoop(Object o) { while (yes) { o.hashCode(); o = ""; } }
    static void caseWrittenBeforeCatch(Object o) { o = null; try { throw new Error(); } catch (Error e) { o.hashCode(); } }

    public static void main(String[] args) throws Exception {
        for (Method m : Nulls.class.getDeclaredMethods()) {
            if (!m.getName().startsWith("case")) continue;
            Object[] zeros = Arrays.stream(m.getParameterTypes()).map(t -> t.isPrimitive() ? 0 : null).toArray();
            try {
                m.invoke(new Nulls(), zeros);
            } catch (InvocationTargetException e) {
                System.out.println(m.getName() + "\t" + Objects.toString(e.getCause().getMessage(), ""));
            }
        }
    }
}
