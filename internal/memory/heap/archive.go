package heap

import "gvm/internal/startup/archive"

// Archive saves or restores all global handles. No other thread may be running.
func (c *GlobalHandles) Archive(a *archive.Archive) {
	a.Memory(c.region.Start, new(c.GetUsedRegion().Size()))
	a.List(&c.groups, (*archive.Archive).Int)
	a.List(&c.free, (*archive.Archive).Int)
	a.Int(&c.next)
}
