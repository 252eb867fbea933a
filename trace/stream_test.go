package trace

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"time"
)

type recorder struct {
	ids []int
	err error
}

func (r *recorder) Render(_ time.Duration, e Event) { r.ids = append(r.ids, e.(NotEntrant).NMethod.ID) }
func (r *recorder) Flush() error                    { return r.err }

func TestNilStreamIsOff(t *testing.T) {
	s := NewStream()
	s.Emit(GC{})
	if s != nil || s.IsEnabled(KindGC) || s.IsEnabledForMethod(KindInlining, Method{}) || s.Flush() != nil {
		t.Error("a stream without subscriptions is not off")
	}
}

func TestKindsAndScopesSelect(t *testing.T) {
	r := &recorder{err: errors.New("disk full")}
	s := NewStream(Subscription{KindNotEntrant, ApplicationScope{}, r})
	applicationMethod := Method{Class: Class{Application: true}}
	s.Emit(GC{})
	s.Emit(NotEntrant{NMethod: NMethod{ID: 1}})
	s.Emit(NotEntrant{NMethod: NMethod{ID: 2, Method: applicationMethod}})
	if !slices.Equal(r.ids, []int{2}) {
		t.Errorf("rendered %v, expected only 2", r.ids)
	}
	if s.IsEnabled(KindGC) || s.IsEnabledForMethod(KindNotEntrant, Method{}) || !s.IsEnabledForMethod(KindNotEntrant, applicationMethod) {
		t.Error("IsEnabled disagrees with what is rendered")
	}
	if err := s.Flush(); !errors.Is(err, r.err) {
		t.Errorf("Flush = %v, expected %v", err, r.err)
	}
}

func TestRenderersSeeOneOrder(t *testing.T) {
	var first, second recorder
	s := NewStream(Subscription{Kinds: KindNotEntrant, Renderer: &first}, Subscription{Kinds: KindNotEntrant, Renderer: &second})
	var emitters sync.WaitGroup
	for id := range 8 {
		emitters.Go(func() {
			for range 1000 {
				s.Emit(NotEntrant{NMethod: NMethod{ID: id}})
			}
		})
	}
	emitters.Wait()
	if len(first.ids) != 8000 || !slices.Equal(first.ids, second.ids) {
		t.Errorf("renderers saw %d and %d events, or different orders", len(first.ids), len(second.ids))
	}
}
