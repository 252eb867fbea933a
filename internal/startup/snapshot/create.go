package snapshot

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"gvm/internal/memory/heap"
	"gvm/internal/memory/mem"
	"gvm/internal/runtime/interp"
	"gvm/internal/runtime/rt"
	"gvm/internal/startup/archive"
)

// A builder is the main thread of the VM that is to be saved.
type builder struct {
	*rt.Thread
	restoreState
	allowlist *nativeAllowlist
}

// Create boots a new interpreting VM, whose options are s.Options, and returns its
// snapshot. The VM cannot be used afterwards.
func (s *Config) Create(vm *rt.Runtime, engine *interp.Engine) ([]byte, error) {
	allowlist := newNativeAllowlist(vm.Natives)
	t, err := vm.NewThread(vm.StackSize, false)
	if err != nil {
		return nil, err
	}
	t.Unblock()
	defer t.Detach()
	m := &builder{Thread: t, allowlist: allowlist}
	booted, err := m.saveAfter(func() error { return m.boot(s) })
	if err != nil || !s.mayPreinitialize() {
		return booted, err
	}
	// An unusual configuration or library may boot within the allowlist, but fail to preinitialize.
	if preinitialized, err := m.saveAfter(func() error { return m.preinitialize(s, engine) }); err == nil {
		return preinitialized, nil
	}
	return booted, nil
}

// saveAfter returns the snapshot of what step leaves.
func (m *builder) saveAfter(step func() error) ([]byte, error) {
	scope := m.Scope()
	err := step()
	if err == rt.ErrPending {
		err = m.Describe(err)
	}
	if err := cmp.Or(m.allowlist.violation, err); err != nil {
		return nil, err
	}
	m.Release(scope)

	var a archive.Archive
	if err := m.Save(&a); err != nil {
		return nil, err
	}
	if err := m.checkLiveObjects(); err != nil {
		return nil, err
	}
	m.calls = m.allowlist.deferredCalls
	m.restoreState.archive(&a)
	return a.Written(), nil
}

func (m *builder) boot(s *Config) error {
	if err := m.Boot(); err != nil {
		return err
	}
	m.placeholders = map[string]heap.Handle{}
	for name := range s.runProperties {
		value, err := getProperty(m.Thread, name)
		if err != nil {
			return err
		}
		m.placeholders[name] = m.VM.Heap.GlobalHandles.New(heap.Strong, value.Ref())
	}
	return setClassPath(m.Thread, heap.Null)
}

// checkLiveObjects looks for objects that would be wrong in another run: copies of a placeholder,
// and buffers of memory that is not saved. There has just been a full collection.
func (m *builder) checkLiveObjects() error {
	defer m.Release(m.Scope())
	copies, buffer := -len(m.placeholders), m.VM.Boot.Find("java/nio/DirectByteBuffer")
	for obj := range m.VM.Heap.EachOld {
		switch class := m.Registry.ClassOf(obj); {
		case class == m.VM.Known.ByteArray && bytes.Contains(obj.Bytes(), []byte(placeholder)):
			copies++
		case buffer != nil && class.IsSubtypeOf(buffer) && !m.Registry.Metadata.Contains(mem.Addr(m.Fields.Get(m.Handle(obj), "address"))):
			return errors.New("boot has kept a direct buffer")
		}
	}
	if copies != 0 {
		return fmt.Errorf("boot has kept %d values that depend on the run", copies)
	}
	return nil
}
