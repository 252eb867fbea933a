/** Several receivers of one hot call inherit the same native method. */
public class SharedNative {
    static class A {}
    static class B {}
    static class C {}

    static int hash(Object o) { return o.hashCode(); }

    public static void main(String[] args) {
        Object[] all = {new A(), new B(), new C(), "text"};
        int identities = 0;
        for (int i = 0; i < 40_000; i++) {
            if (hash(all[i & 3]) == System.identityHashCode(all[i & 3])) identities++;
        }
        System.out.println(identities);
    }
}
