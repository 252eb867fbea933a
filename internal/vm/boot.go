package vm

import (
	"fmt"

	"gvm/internal/launcher/options"
	"gvm/internal/runtime/rt"
	"gvm/internal/startup/snapshot"
)

// selectBootFunction returns the function that initializes the class library on the main thread: from a snapshot if
// possible, and otherwise by booting it. p.space must not be in use yet.
func (p components) selectBootFunction() (func(*rt.Thread) error, error) {
	sharing := p.host.Options.Sharing
	if sharing == options.ShareOff {
		return (*rt.Thread).Boot, nil
	}
	var saved []byte
	setting, err := snapshot.NewConfig(p.host, p.space, p.heap.Max)
	if err == nil {
		saved, err = setting.Load(func() ([]byte, error) { return p.createSnapshot(setting) })
	}
	switch {
	case err == nil:
		return func(t *rt.Thread) error { return setting.Resume(t, saved) }, nil
	case sharing == options.ShareOn:
		return nil, fmt.Errorf("-Xshare:on, but there is no start-up snapshot: %w", err)
	}
	return (*rt.Thread).Boot, nil
}

// createSnapshot boots a temporary VM in p.space, serializes it, and clears the space again.
func (p components) createSnapshot(setting *snapshot.Config) ([]byte, error) {
	defer p.space.Reset()
	p.host.Options, p.heap.Poison = setting.Options, false
	r, engine, err := p.assemble()
	if err != nil {
		return nil, err
	}
	configureInterpreterOnly(r)
	r.StackSize = defaultStackSize
	return setting.Create(r, engine)
}
