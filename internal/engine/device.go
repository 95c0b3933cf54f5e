package engine

import "context"

// DeviceBackend is a Backend that also works on systems in a GPU's memory.
type DeviceBackend interface {
	OnDevice(context.Context, *DeviceJob) (Failures, error)
}

// DeviceJob is a Job whose columns are in a GPU's memory. It evaluates if it has Quantities, and else integrates.
type DeviceJob struct {
	// Job has what the systems have in common. A column that they have is empty there, but not nil.
	Job
	Count  int
	Stream uintptr
	// Inputs are named for their columns. One whose Address is 0 has WallTemperature in every entry.
	Inputs          []Strided
	WallTemperature float64
	// Outputs has the address of each Output column but the outcomes, by its name.
	Outputs map[string]uintptr
	// Each of these, unless it is 0, is the address of an int32 for each system.
	Status, Steps, Rejected uintptr
	// Refuse is given a copy of the first bad system, and says what is wrong with it.
	Refuse func(Batch) error
}

// Failures is all that a call on a GPU's memory tells the host.
type Failures struct {
	Count int
	// First, counted from 0, is the first system that failed, and Outcome is how it ended.
	First   int
	Outcome Outcome
}
