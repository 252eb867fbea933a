package management

import (
	"slices"

	"gvm/classfile"
	"gvm/internal/compilers/describe"
	"gvm/internal/runtime/rt"
	"gvm/internal/runtime/stack"
	"gvm/trace"
)

// Dump stops the world and describes every thread, with the values in its frames.
// It runs no Java code, so it works when the heap is full or the library is stuck.
func Dump(t *rt.Thread) (dump trace.ThreadDump) {
	defer t.Release(t.Scope())
	inspectThreads(t, func(all []*rt.Thread) {
		g := newLockGraph(t, all)
		for _, thread := range all {
			dump.Threads = append(dump.Threads, g.describe(thread))
		}
		var cycle []int
		for _, thread := range findDeadlocked(t, all, true) {
			cycle = append(cycle, slices.Index(all, thread))
			if _, owner := g.getAwaitedLock(thread); owner == all[cycle[0]] {
				dump.Deadlocks, cycle = append(dump.Deadlocks, cycle), nil
			}
		}
	})
	return dump
}

// describeStatus are HotSpot's for what a thread does, its state, and how it waits for an object.
func describeStatus(status rt.Status) (activity, state, waits string) {
	const condition, parking = "waiting on condition", "parking to wait for "
	switch status {
	case rt.StatusBlocked:
		return "waiting for monitor entry", "BLOCKED (on object monitor)", "waiting to lock"
	case rt.StatusWaiting:
		return "in Object.wait()", "WAITING (on object monitor)", "waiting on"
	case rt.StatusTimedWaiting:
		return "in Object.wait()", "TIMED_WAITING (on object monitor)", "waiting on"
	case rt.StatusSleeping:
		return condition, "TIMED_WAITING (sleeping)", ""
	case rt.StatusParked:
		return condition, "WAITING (parking)", parking
	case rt.StatusTimedParked:
		return condition, "TIMED_WAITING (parking)", parking
	}
	return "runnable", "RUNNABLE", ""
}

func (g lockGraph) describe(thread *rt.Thread) trace.Thread {
	t := g.t
	defer t.Release(t.Scope())
	d := trace.Thread{
		Name: thread.Name(), ID: int(t.Fields.Get(thread.Current(), "tid").Long()), NativeID: int(thread.ID), Daemon: thread.Daemon,
		Priority: int(t.Fields.Get(t.ThreadFields(thread.Current()), "priority").Int()),
		Address:  thread.GetTraceAddress(thread.Base), SP: thread.GetTraceAddress(thread.SP()),
	}
	var waits string
	d.Status, d.State, waits = describeStatus(getStatus(t, thread))
	if lock, _ := g.getAwaitedLock(thread); lock.Ref() != 0 {
		d.WaitKind, d.WaitObject = waits, describe.DecodeValue(t.VM, classfile.Reference, lock.Value())
	}
	for f := range thread.Frames {
		d.Frames = appendFrames(d.Frames, t.VM, f)
	}
	return d
}

func appendFrames(frames []trace.ThreadFrame, vm *rt.Runtime, f stack.Frame) []trace.ThreadFrame {
	code, state := "interpreted", f.State()
	if f.Code != nil {
		code = describe.Nmethod(f.Code).String()
	}
	if f.IsOptimized() && f.Method.Body().Code == nil && len(frames) > 0 && frames[len(frames)-1].Method.Address == uintptr(f.Method.Record) {
		return frames // an intrinsic that has called its own native
	}
	for _, frame := range (&describe.Inspector{Heap: vm, Frame: f}).Frames() {
		module := state.Method.Class.Module
		d := trace.ThreadFrame{Frame: frame, Module: module.Name, Code: code}
		if module.Version != "" {
			d.Module += "@" + module.Version
		}
		frames, state = append(frames, d), state.Caller
	}
	return frames
}
