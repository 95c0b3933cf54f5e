package exp4

import (
	"reflect"
	"testing"

	"github.com/exp4/exp4/internal/job"
)

// Solver.results takes a back end's outcomes for public ones without a copy.
func TestOutcomesAreLaidOutAlike(t *testing.T) {
	public, internal := reflect.TypeFor[Outcome](), reflect.TypeFor[job.Outcome]()
	if public.Size() != internal.Size() || public.NumField() != internal.NumField() {
		t.Fatalf("%d fields in %d bytes, against %d in %d", public.NumField(), public.Size(), internal.NumField(), internal.Size())
	}
	for i := range public.NumField() {
		a, b := public.Field(i), internal.Field(i)
		if a.Name != b.Name || a.Offset != b.Offset || a.Type.Kind() != b.Type.Kind() || !a.Type.ConvertibleTo(b.Type) {
			t.Errorf("field %d is %s %v at %d, against %s %v at %d", i, a.Name, a.Type, a.Offset, b.Name, b.Type, b.Offset)
		}
	}
}

func TestConstantsAgreeWithTheBackEnds(t *testing.T) {
	statuses := map[Status]job.Status{
		OK: job.OK, NoIgnition: job.NoIgnition, TooManySteps: job.TooManySteps, StepTooSmall: job.StepTooSmall, NotFinite: job.NotFinite,
		NoEvent: job.NoEvent,
	}
	if len(statuses) != len(statusTexts) {
		t.Errorf("%d of the %d statuses are compared", len(statuses), len(statusTexts))
	}
	for public, internal := range statuses {
		if job.Status(public) != internal || public.Failed() != internal.Failed() {
			t.Errorf("%v is %d, but %d to a back end", public, public, internal)
		}
	}
	for public, internal := range map[Method]job.Method{MethodExp4: job.Exp4, MethodRodas4: job.Rodas4} {
		if job.Method(public) != internal {
			t.Errorf("method %d is %d to a back end", public, internal)
		}
	}
}
