package management

import (
	"cmp"
	"sync/atomic"
	"time"

	"gvm/internal/memory/heap"
	"gvm/internal/runtime/rt"
)

// The memory pools, the collectors that manage the first, and the manager of the second.
const (
	heapPool        = "Java Heap"
	metadataPool    = "Metaspace"
	youngCollector  = "Young Collector"
	fullCollector   = "Full Collector"
	metadataManager = "Metaspace Manager"
)

// memory holds the beans, each made once: the library tells them apart by identity.
type memory struct {
	pools, managers atomic.Uintptr
	start           time.Time    // of the VM
	initialHeapSize int          // 0 if the command line has not set it
	peakMetadata    atomic.Int64 // the most that has been reported
}

func (m *memory) register(n rt.Natives) {
	(&notifier{memory: m}).register(n)

	bind := n.Of("sun/management/MemoryImpl")
	bind("getMemoryPools0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return rt.Return(m.getPools(t)) })
	bind("getMemoryManagers0", func(t *rt.Thread, _ rt.Args) (heap.Value, error) { return rt.Return(m.getManagers(t)) })
	bind("getMemoryUsage0", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return m.getUsage(t.VM, a.Bool(1)).toResult(t) })

	n.Of("sun/management/MemoryManagerImpl")("getMemoryPools0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return selectBeans(t, m.getPools, func(pool string) bool { return isManagedBy(pool, getBeanName(t, a.Object(0))) })
	})

	bind = n.Of("sun/management/MemoryPoolImpl")
	bind("getMemoryManagers0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return selectBeans(t, m.getManagers, func(manager string) bool { return isManagedBy(getBeanName(t, a.Object(0)), manager) })
	})
	bind("getUsage0", func(t *rt.Thread, a rt.Args) (heap.Value, error) { return m.getUsage(t.VM, isHeap(t, a)).toResult(t) })
	bind("getPeakUsage0", m.getPeakUsage)
	bind("getCollectionUsage0", m.getCollectionUsage)
	bind("resetPeakUsage0", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		if isHeap(t, a) {
			t.VM.Collections.ResetPeakUsed()
		} else {
			m.peakMetadata.Store(0)
		}
		return 0, nil
	})

	bind = n.Of("sun/management/GarbageCollectorImpl")
	bind("getCollectionCount", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Value(getCollectorStats(t, a.Object(0)).Count), nil
	})
	bind("getCollectionTime", func(t *rt.Thread, a rt.Args) (heap.Value, error) {
		return heap.Long(getCollectorStats(t, a.Object(0)).Time.Milliseconds()), nil
	})

	bind = n.Of("com/sun/management/internal/GcInfoBuilder")
	bind("getNumGcExtAttributes", rt.ReturnConstant(0))
	bind("fillGcAttributeInfo", rt.NoOp)
	bind("getLastGcInfo0", m.getLastGCInfo)
}

// getOrCreateGlobal returns the object in a global handle, which it first makes if necessary.
func getOrCreateGlobal(t *rt.Thread, global *atomic.Uintptr, create func() (heap.Handle, error)) (heap.Handle, error) {
	if global.Load() == 0 {
		obj, err := create()
		if err != nil {
			return heap.Null, err
		}
		global.CompareAndSwap(0, uintptr(t.VM.Heap.GlobalHandles.New(heap.Strong, obj.Ref())))
	}
	return heap.Handle(global.Load()), nil
}

// newBeans returns an array of a bean for each name.
func newBeans(t *rt.Thread, class string, names []string, create func(name heap.Handle) (heap.Handle, error)) (heap.Handle, error) {
	return rt.MapArray(t, class, names, func(name string) (heap.Handle, error) {
		s, err := t.Strings.New(name)
		if err != nil {
			return heap.Null, err
		}
		return create(s)
	})
}

func (m *memory) getPools(t *rt.Thread) (heap.Handle, error) {
	return getOrCreateGlobal(t, &m.pools, func() (heap.Handle, error) {
		return newBeans(t, "java/lang/management/MemoryPoolMXBean", []string{heapPool, metadataPool}, func(name heap.Handle) (heap.Handle, error) {
			const unsupported, disabled = -1, 0
			ofHeap, threshold := t.Strings.Read(name) == heapPool, heap.Long(unsupported)
			if ofHeap {
				threshold = heap.Long(disabled)
			}
			return t.Construct("sun/management/MemoryPoolImpl", "(Ljava/lang/String;ZJJ)V", name, heap.Bool(ofHeap), threshold, threshold)
		})
	})
}

func (m *memory) getManagers(t *rt.Thread) (heap.Handle, error) {
	return getOrCreateGlobal(t, &m.managers, func() (heap.Handle, error) {
		class := "com/sun/management/internal/GarbageCollectorExtImpl"
		if _, err := t.Resolver.Load(t.VM.Boot, class); err != nil {
			class = "sun/management/GarbageCollectorImpl" // the module jdk.management is absent
		}
		return newBeans(t, "java/lang/management/MemoryManagerMXBean", []string{youngCollector, fullCollector, metadataManager}, func(name heap.Handle) (heap.Handle, error) {
			if t.Strings.Read(name) == metadataManager {
				return t.Construct("sun/management/MemoryManagerImpl", "(Ljava/lang/String;)V", name)
			}
			return t.Construct(class, "(Ljava/lang/String;)V", name)
		})
	})
}

func getBeanName(t *rt.Thread, bean heap.Handle) string {
	return t.Strings.Read(t.Fields.GetObject(bean, "name"))
}

func isManagedBy(pool, manager string) bool {
	return (pool == metadataPool) == (manager == metadataManager)
}

// A beanLister returns an array of all pools or all managers.
type beanLister func(*rt.Thread) (heap.Handle, error)

// selectBeans returns an array of the beans whose names isSelected accepts.
func selectBeans(t *rt.Thread, list beanLister, isSelected func(name string) bool) (heap.Value, error) {
	all, err := list(t)
	if err != nil {
		return 0, err
	}
	var selected []heap.Handle
	for i := range all.Ref().Len() {
		if bean := t.Handle(all.Ref().Elem(i)); isSelected(getBeanName(t, bean)) {
			selected = append(selected, bean)
		}
	}
	return rt.Return(t.Objects.NewArrayFrom(t.ClassOf(all).Component.Name, selected))
}

// findBean returns the bean of that name, which must exist.
func findBean(t *rt.Thread, list beanLister, name string) (heap.Handle, error) {
	found, err := selectBeans(t, list, func(other string) bool { return other == name })
	if err != nil {
		return heap.Null, err
	}
	return t.Handle(found.Ref().Elem(0)), nil
}

func isHeap(t *rt.Thread, a rt.Args) bool { return t.Fields.Get(a.Object(0), "isHeap").Bool() }

func getCollectorStats(t *rt.Thread, collector heap.Handle) rt.CollectorStats {
	young, full := t.VM.Collections.GetTotals()
	if getBeanName(t, collector) == youngCollector {
		return young
	}
	return full
}

// usage is a MemoryUsage, in bytes.
type usage struct{ initial, used, committed, limit int }

func (m *memory) getUsage(vm *rt.Runtime, ofHeap bool) usage {
	const undefined = -1
	if ofHeap {
		used, committed, limit := vm.Heap.Usage()
		return usage{cmp.Or(m.initialHeapSize, undefined), used, committed, limit}
	}
	metadata := vm.Registry.Metadata
	used := metadata.GetUsedSize()
	for peak := m.peakMetadata.Load(); peak < int64(used); peak = m.peakMetadata.Load() {
		m.peakMetadata.CompareAndSwap(peak, int64(used))
	}
	return usage{undefined, used, metadata.GetExtent(), metadata.Size()}
}

// heapUsageWith returns the heap's usage with the given bytes in use. The other sizes are the present ones.
func (m *memory) heapUsageWith(vm *rt.Runtime, used int) usage {
	u := m.getUsage(vm, true)
	u.used = used
	return u
}

func (u usage) toResult(t *rt.Thread) (heap.Value, error) { return rt.Return(u.newObject(t)) }

func (u usage) newObject(t *rt.Thread) (heap.Handle, error) {
	return t.Construct("java/lang/management/MemoryUsage", "(JJJJ)V",
		heap.Long(int64(u.initial)), heap.Value(u.used), heap.Value(max(u.used, u.committed)), heap.Value(u.limit))
}

// getPeakUsage relies on the heap's use falling only in a collection.
func (m *memory) getPeakUsage(t *rt.Thread, a rt.Args) (heap.Value, error) {
	u := m.getUsage(t.VM, isHeap(t, a))
	if isHeap(t, a) {
		u.used = max(u.used, t.VM.Collections.GetHistory().PeakUsed)
	} else {
		u.used = max(u.used, int(m.peakMetadata.Load()))
	}
	return u.toResult(t)
}

func (m *memory) getCollectionUsage(t *rt.Thread, a rt.Args) (heap.Value, error) {
	if !isHeap(t, a) {
		return 0, nil
	}
	return m.heapUsageWith(t.VM, t.VM.Collections.GetHistory().LastSurvived).toResult(t)
}

// getLastGCInfo returns a GcInfo, or null before the first collection.
func (m *memory) getLastGCInfo(t *rt.Thread, a rt.Args) (heap.Value, error) {
	stats := getCollectorStats(t, a.Object(1))
	if stats.Count == 0 {
		return 0, nil
	}
	return rt.Return(m.newGCInfo(t, a.Object(0), stats))
}

// newGCInfo describes stats.Last. Only the use of the heap is from that time.
func (m *memory) newGCInfo(t *rt.Thread, builder heap.Handle, stats rt.CollectorStats) (heap.Handle, error) {
	const usageClass = "java/lang/management/MemoryUsage"
	const descriptor = "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[L" + usageClass + ";[L" + usageClass + ";[Ljava/lang/Object;)V"
	end := stats.LastEnd.Sub(m.start)
	args := []rt.Arg{builder, heap.Value(stats.Count), heap.Long((end - stats.Last.Pause).Milliseconds()), heap.Long(end.Milliseconds())}
	for _, used := range []int{stats.Last.Before, stats.Last.After} {
		pools := []usage{m.heapUsageWith(t.VM, used), m.getUsage(t.VM, false)}
		array, err := rt.MapArray(t, usageClass, pools, func(u usage) (heap.Handle, error) { return u.newObject(t) })
		if err != nil {
			return heap.Null, err
		}
		args = append(args, array)
	}
	noAttributes, err := t.Objects.NewArray(t.VM.Known.Object, 0)
	if err != nil {
		return heap.Null, err
	}
	return t.Construct("com/sun/management/GcInfo", descriptor, append(args, noAttributes)...)
}
