package mem

// Poison fills a vacated region with a pattern that is no valid reference, class
// table or id, so that a stale use of the region fails at once.
func (r Region) Poison() {
	const pattern = 0xfffffffbfffffffb
	words := r.Start.Slice[uint64](r.Size() / 8)
	for i := range words {
		words[i] = pattern
	}
}
