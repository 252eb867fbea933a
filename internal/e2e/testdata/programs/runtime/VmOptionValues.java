// flags: -Xmx64m -Xms16m -XX:MaxDirectMemorySize=8m -XX:ThreadStackSize=512 -XX:AutoBoxCacheMax=2000 -XX:+DisableExplicitGC -XX:-OmitStackTraceInFastThrow
// Checks that the diagnostic bean reports the flags in force with their origins, that those flags act, and the compilation bean.
import com.sun.management.*;
import java.lang.management.ManagementFactory;

public class VmOptionValues {
    static int countCachedBoxes() {
        int count = 0;
        for (int i = -200; i < 3000; i++) if (Integer.valueOf(i) == Integer.valueOf(i)) count++;
        return count;
    }

    static long countCollections() { return ManagementFactory.getGarbageCollectorMXBeans().stream().mapToLong(collector -> collector.getCollectionCount()).sum(); }

    public static void main(String[] args) throws Exception {
        HotSpotDiagnosticMXBean bean = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
        for (String name : new String[] {"MaxHeapSize", "InitialHeapSize", "MaxDirectMemorySize", "ThreadStackSize", "AutoBoxCacheMax", "DisableExplicitGC",
                "OmitStackTraceInFastThrow", "ExitOnOutOfMemoryError", "ObjectAlignmentInBytes", "CompactStrings", "MaxRAMPercentage", "OnOutOfMemoryError", "UseZGC"})
            System.out.println(bean.getVMOption(name));
        try { bean.setVMOption("MaxHeapSize", "1"); } catch (IllegalArgumentException e) { System.out.println(e.getMessage()); }
        System.out.println(bean.getDiagnosticOptions().stream().allMatch(VMOption::isWriteable));

        long collectionCount = countCollections();
        for (int i = 0; i < 10; i++) System.gc();
        System.out.println("System.gc collects: " + (countCollections() >= collectionCount + 10));

        var compilation = ManagementFactory.getCompilationMXBean();
        long before = compilation.getTotalCompilationTime();
        System.out.println(java.util.stream.IntStream.range(0, 300).map(i -> countCachedBoxes()).distinct().boxed().toList());
        System.out.println(compilation.isCompilationTimeMonitoringSupported() + " " + (compilation.getTotalCompilationTime() >= before));
    }
}
