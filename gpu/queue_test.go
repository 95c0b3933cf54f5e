package gpu

import (
	"math/rand/v2"
	"testing"

	"github.com/exp4/exp4/internal/engine"
)

func TestTheQueueDealsEverySystemOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		systems, workers, fill, most := 1+random.IntN(5000), 1+random.IntN(9), 1+random.IntN(500), 1+random.IntN(6000)
		q := queue{Job: &engine.Job{Batch: engine.Batch{T: make([]float64, systems)}}, workers: workers}
		for dealt, last := 0, most; dealt < systems; {
			first, count := q.take(fill, most)
			if first != dealt || count < 1 || count > last || count > ceilDiv(systems, workers) {
				t.Fatalf("%d systems from %d follow %d up to %d", count, first, last, dealt)
			}
			dealt, last = dealt+count, count
		}
		if _, count := q.take(fill, most); count != 0 || q.dealt != systems {
			t.Fatalf("%d systems are dealt, and then %d more", q.dealt, count)
		}
	}
}
