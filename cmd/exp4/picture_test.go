package main

import "testing"

func TestTrajectoryIsThinnedEvenly(t *testing.T) {
	const kept, last = 8, 101
	y := make([]float64, maxPlottedValues/kept)
	var path trajectory
	for i := range last + 1 {
		path.add(float64(i), 1000, y)
	}
	n := len(path.samples)
	if n < kept/2 || n > kept+2 || path.samples[n-1].Time != last {
		t.Fatalf("%d samples end at %g", n, path.samples[n-1].Time)
	}
	for i, sample := range path.samples[:n-1] {
		if want := float64(i << path.halvings); sample.Time != want {
			t.Errorf("sample %d is at %g, want %g", i, sample.Time, want)
		}
	}
}
