package plot

import "testing"

func TestTrajectoryIsThinnedEvenly(t *testing.T) {
	const kept, last = 8, 101
	var path Recorder
	for i := range last + 1 {
		path.Add(Sample{Time: float64(i)}, kept)
	}
	n := len(path.Samples)
	if n < kept/2 || n > kept+2 || path.Samples[n-1].Time != last {
		t.Fatalf("%d samples end at %g", n, path.Samples[n-1].Time)
	}
	for i, sample := range path.Samples[:n-1] {
		if want := float64(i << path.halvings); sample.Time != want {
			t.Errorf("sample %d is at %g, want %g", i, sample.Time, want)
		}
	}
}
