package nmethod

import (
	"maps"
	"sync/atomic"

	"gvm/classfile"
	"gvm/internal/classes/model"
)

// methodCode is the entrant code of one method. Writers hold the hierarchy lock, and readers take no lock.
type methodCode struct {
	baseline, optimized atomic.Pointer[Nmethod]
	osr                 atomic.Pointer[osrTable] // copied on write
}

type osrTable map[classfile.BCI]*Nmethod

// Baseline returns c1's entrant code for method, or nil.
func (m *Manager) Baseline(method *model.Method) *Nmethod {
	if code := m.methods.Get(method.ID); code != nil {
		return code.baseline.Load()
	}
	return nil
}

// Optimized returns c2's entrant code for calls of method, or nil.
func (m *Manager) Optimized(method *model.Method) *Nmethod {
	if code := m.methods.Get(method.ID); code != nil {
		return code.optimized.Load()
	}
	return nil
}

// OSRAt returns c2's entrant code for the loop whose header is at bci in method, or nil.
func (m *Manager) OSRAt(method *model.Method, bci classfile.BCI) *Nmethod {
	return m.osrTableOf(method)[bci]
}

// HasHadOSR reports whether code for a loop of method has ever been installed.
func (m *Manager) HasHadOSR(method *model.Method) bool { return m.osrTableOf(method) != nil }

func (m *Manager) osrTableOf(method *model.Method) osrTable {
	if code := m.methods.Get(method.ID); code != nil {
		if table := code.osr.Load(); table != nil {
			return *table
		}
	}
	return nil
}

// RemoveMethod deletes the record of an unloaded method, so that its ID can be reused.
func (m *Manager) RemoveMethod(method *model.Method) { m.methods.Delete(method.ID) }

// setCode makes n, which may be nil, the code of method for a level and an entry bci.
func (m *Manager) setCode(method *model.Method, level Level, osr classfile.BCI, n *Nmethod) {
	code := m.methods.GetOrCreate(method.ID)
	switch {
	case level == C1:
		code.baseline.Store(n)
	case osr == NoOSR:
		code.optimized.Store(n)
	default:
		table := osrTable{}
		maps.Copy(table, m.osrTableOf(method))
		if n == nil {
			delete(table, osr)
		} else {
			table[osr] = n
		}
		code.osr.Store(&table)
	}
}

// updateEntry sends calls of method to the highest tier that has code for its current version.
// Callers need no patching, because each call loads the entry from the method record.
func (m *Manager) updateEntry(method *model.Method) {
	current, entry := method.Current(), m.InterpreterEntry
	if n := m.Optimized(current); n != nil {
		entry = n.Code.Start
	} else if n := m.Baseline(current); n != nil {
		entry = n.Code.Start
	}
	method.SetEntry(entry)
}
