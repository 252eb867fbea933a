// flags: -Xmx128m
// Checks the notifications of the collectors and of a heap pool's two thresholds, and that every attribute of the
// platform's beans can be read or is declared unsupported.
import com.sun.management.GarbageCollectionNotificationInfo;
import java.lang.management.*;
import java.util.*;
import java.util.concurrent.*;
import javax.management.*;
import javax.management.openmbean.CompositeData;

public class MemoryNotifications {
    static final BlockingQueue<Notification> RECEIVED = new LinkedBlockingQueue<>();
    static byte[][] retained;

    static void addListener(Object bean) { ((NotificationEmitter) bean).addNotificationListener((notification, handback) -> RECEIVED.add(notification), null, null); }

    static CompositeData takeNotification(String type) throws InterruptedException {
        while (true) {
            Notification notification = RECEIVED.take();
            if (notification.getType().equals(type)) return (CompositeData) notification.getUserData();
        }
    }

    static void checkCollectors() throws Exception {
        ManagementFactory.getGarbageCollectorMXBeans().forEach(MemoryNotifications::addListener);
        System.gc();
        GarbageCollectionNotificationInfo info;
        do info = GarbageCollectionNotificationInfo.from(takeNotification(GarbageCollectionNotificationInfo.GARBAGE_COLLECTION_NOTIFICATION));
        while (!info.getGcCause().equals("System.gc()"));
        System.out.println(info.getGcAction() + " " + info.getGcInfo().getId() + " " + (info.getGcInfo().getMemoryUsageAfterGc().size() == ManagementFactory.getMemoryPoolMXBeans().size()));
    }

    static void checkThresholds() throws Exception {
        MemoryPoolMXBean pool = ManagementFactory.getMemoryPoolMXBeans().stream().filter(p -> p.getType() == MemoryType.HEAP && p.isUsageThresholdSupported()).findFirst().orElseThrow();
        long threshold = 32 << 20;
        addListener(ManagementFactory.getMemoryMXBean());
        pool.setUsageThreshold(threshold);
        System.out.println(pool.isUsageThresholdExceeded() + " " + pool.getUsageThresholdCount());
        retained = new byte[5][8 << 20];
        System.gc();
        MemoryNotificationInfo info = MemoryNotificationInfo.from(takeNotification(MemoryNotificationInfo.MEMORY_THRESHOLD_EXCEEDED));
        System.out.println(info.getPoolName().equals(pool.getName()) + " " + info.getCount() + " " + (info.getUsage().getUsed() >= threshold));
        pool.setCollectionUsageThreshold(threshold);
        System.gc();
        info = MemoryNotificationInfo.from(takeNotification(MemoryNotificationInfo.MEMORY_COLLECTION_THRESHOLD_EXCEEDED));
        System.out.println((info.getUsage().getUsed() >= threshold) + " " + pool.isCollectionUsageThresholdExceeded());
        retained = null;
        do System.gc(); while (pool.isUsageThresholdExceeded() || pool.isCollectionUsageThresholdExceeded());
        System.out.println("cleared after " + pool.getUsageThresholdCount() + " crossing");
    }

    static void checkAttributes() throws Exception {
        System.out.println(ManagementFactory.getMemoryPoolMXBeans().stream().allMatch(pool -> pool.getMemoryManagerNames().length > 0));
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        for (ObjectName name : server.queryNames(new ObjectName("java.*:*"), null)) {
            for (MBeanAttributeInfo attribute : server.getMBeanInfo(name).getAttributes()) {
                try {
                    server.getAttribute(name, attribute.getName());
                } catch (JMRuntimeException e) {
                    if (!(e.getCause() instanceof UnsupportedOperationException)) System.out.println(name + " " + attribute.getName() + ": " + e.getCause());
                }
            }
        }
    }

    public static void main(String[] args) throws Exception {
        checkCollectors();
        checkThresholds();
        checkAttributes();
    }
}
