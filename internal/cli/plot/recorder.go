package plot

import "slices"

// Sample is a reactor's state at one time.
type Sample struct {
	Time, T, P float64   // s, K and Pa
	Y          []float64 // the mass fraction of every species
}

// Recorder gathers the samples of one system. It keeps one in every 2^halvings states, and the latest.
type Recorder struct {
	Samples        []Sample
	seen, halvings int
}

// Add takes the next state, and keeps about so many at most.
func (r *Recorder) Add(s Sample, most int) {
	if r.seen > 0 && (r.seen-1)%(1<<r.halvings) != 0 {
		r.Samples = r.Samples[:len(r.Samples)-1]
	}
	if n := len(r.Samples); n%2 == 0 && n > most {
		for i := range n / 2 {
			r.Samples[i] = r.Samples[2*i]
		}
		r.Samples = r.Samples[:n/2]
		r.halvings++
	}
	s.Y = slices.Clone(s.Y)
	r.Samples = append(r.Samples, s)
	r.seen++
}
