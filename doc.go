// Package exp4 integrates batches of stiff gas-phase reactors with the exp4
// Krylov exponential method, on an NVIDIA GPU or on the CPU.
//
// Load a mechanism with package mechanism, make a Solver, and give it batches of
// states: Advance is a CFD chemistry step, Ignite finds ignition delays, and Run
// follows one reactor. A system's result does not depend on the rest of its batch.
package exp4
