package cpu

// An observer reports something about a job's systems, apart from the stepper.
type observer interface {
	// start is called when a lane has taken a system.
	start(l int)
	// observe is called after each attempt, once every lane has accepted or rejected it, and
	// before y1 replaces y0. It may end a lane's system, or shorten its next step.
	observe() error
	// finish is called when a lane's system has ended, with its last state in y0.
	finish(l int)
}

// observers make each kind for a block, or nil if its job does not ask for that report.
// The end state comes last, since it replaces the input.
var observers = []func(*block) observer{
	newLogObserver, newDepletionObserver, newDiagnosticsObserver, newInterpolantObserver, newSampleObserver, newHistoryObserver, newEventObserver, newStateObserver,
}

// passive gives an observer the methods that it has no use for.
type passive struct{}

func (passive) start(int)      {}
func (passive) observe() error { return nil }
func (passive) finish(int)     {}
