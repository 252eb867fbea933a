package management

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// usagePollInterval is how often the heap is compared with its usage threshold between collections.
const usagePollInterval = 50 * time.Millisecond

// notifier sends the notifications of the collectors and of the heap's thresholds. Its
// thread starts with the first listener or threshold.
type notifier struct {
	*memory
	usageThreshold, collectionThreshold atomic.Int64 // in bytes; 0 if disabled
	hasListeners                        sync.Map     // the name of a collector to a bool

	startOnce sync.Once
	wake      chan struct{}

	mu      sync.Mutex
	pending []rt.CollectorStats // the collections that the thread has yet to report
}

func (n *notifier) register(natives rt.Natives) {
	natives.Of("com/sun/management/internal/GarbageCollectorExtImpl")("setNotificationEnabled", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		n.hasListeners.Store(getBeanName(t, a.Object(1)), a.Bool(2))
		n.wakeThread(t.VM)
		return 0, nil
	})
	bind := natives.Of("sun/management/MemoryPoolImpl")
	bind("setPoolUsageSensor setPoolCollectionSensor", rt.NoOp) // the sensors are read from the pool's fields
	bind("setUsageThreshold0", n.setThreshold(&n.usageThreshold))
	bind("setCollectionThreshold0", n.setThreshold(&n.collectionThreshold))
}

func (n *notifier) setThreshold(threshold *atomic.Int64) rt.NativeFunc {
	return func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		threshold.Store(a.Long(2))
		n.wakeThread(t.VM)
		return 0, nil
	}
}

func (n *notifier) wakeThread(vm *rt.Runtime) {
	n.startOnce.Do(func() {
		n.wake = make(chan struct{}, 1)
		vm.Collections.SetObserver(n.enqueue)
		go func() {
			err := vm.RunAttached("Notification Thread", n.run)
			vm.Collections.SetObserver(nil)
			fmt.Fprintln(os.Stderr, "Warning: could not start the thread that sends memory notifications:", err)
		}()
	})
	rt.Wake(n.wake)
}

func (n *notifier) enqueue(stats rt.CollectorStats) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.pending = append(n.pending, stats)
	rt.Wake(n.wake)
}

func (n *notifier) takePending() []rt.CollectorStats {
	n.mu.Lock()
	defer n.mu.Unlock()
	snapshots := n.pending
	n.pending = nil
	return snapshots
}

// run never returns. An exception, from a listener or a full heap, loses one notification.
func (n *notifier) run(t *rt.Thread) error {
	for {
		var poll <-chan time.Time
		if n.usageThreshold.Load() > 0 {
			poll = time.After(usagePollInterval)
		}
		t.Blocking(func() {
			select {
			case <-n.wake:
			case <-poll:
			}
		})
		for _, stats := range n.takePending() {
			ignoreException(t, func() error { return n.sendCollection(t, stats) })
			if stats.Last.Full { // only then is all garbage gone
				ignoreException(t, func() error {
					return n.updateSensor(t, collectionSensor, n.collectionThreshold.Load(), stats.Last.After)
				})
			}
		}
		used, _, _ := t.VM.Heap.Usage()
		ignoreException(t, func() error { return n.updateSensor(t, usageSensor, n.usageThreshold.Load(), used) })
	}
}

func ignoreException(t *rt.Thread, action func() error) {
	defer t.Release(t.Scope())
	if action() != nil {
		t.ClearPending()
	}
}

func (n *notifier) sendCollection(t *rt.Thread, stats rt.CollectorStats) error {
	name, action := youngCollector, "end of minor GC"
	if stats.Last.Full {
		name, action = fullCollector, "end of major GC"
	}
	if enabled, _ := n.hasListeners.Load(name); enabled != true {
		return nil
	}
	collector, err := findBean(t, n.getManagers, name)
	if err != nil {
		return err
	}
	builder, err := t.Object(t.CallVirtual(collector, "getGcInfoBuilder", "()Lcom/sun/management/internal/GcInfoBuilder;"))
	if err != nil {
		return err
	}
	args := []rt.Arg{heap.Long(stats.LastEnd.UnixMilli())}
	for _, text := range []string{name, action, stats.LastCause} {
		s, err := t.Strings.New(text)
		if err != nil {
			return err
		}
		args = append(args, s)
	}
	info, err := n.newGCInfo(t, builder, stats)
	if err == nil {
		_, err = t.CallVirtual(collector, "createGCNotification",
			"(JLjava/lang/String;Ljava/lang/String;Ljava/lang/String;Lcom/sun/management/GcInfo;)V", append(args, info)...)
	}
	return err
}

// A sensorField is the field of MemoryPoolImpl that holds a sun.management.Sensor.
type sensorField string

const (
	usageSensor      sensorField = "usageSensor" // triggered once for each crossing of its threshold
	collectionSensor sensorField = "gcSensor"    // triggered by each collection that ends above it
)

// updateSensor triggers or clears a sensor of the heap, in which used bytes are in use.
func (n *notifier) updateSensor(t *rt.Thread, field sensorField, threshold int64, used int) error {
	if threshold == 0 {
		return nil
	}
	pool, err := findBean(t, n.getPools, heapPool)
	if err != nil {
		return err
	}
	sensor := t.Fields.GetObject(pool, string(field))
	isOn, isExceeded := t.Fields.Get(sensor, "on").Bool(), int64(used) >= threshold
	switch {
	case isOn && !isExceeded:
		_, err = t.CallVirtual(sensor, "clear", "()V")
	case isExceeded && (!isOn || field == collectionSensor):
		var usage heap.Handle
		usage, err = n.heapUsageWith(t.VM, used).newObject(t)
		if err == nil {
			_, err = t.CallVirtual(sensor, "trigger", "(ILjava/lang/management/MemoryUsage;)V", heap.Int(1), usage)
		}
	}
	return err
}
