// Package study asks the usual questions about a mechanism, each of which takes many integrations.
// They are the methods of a [Model]:
//
//   - [Model.Sensitivity]: which reactions control an ignition delay?
//   - [Model.Uncertainty]: how far does the delay spread if the rates are uncertain?
//   - [Model.Accuracy]: what error and cost does each tolerance give a chemistry step?
//   - [Model.Validate]: how well are published ignition experiments reproduced?
//
// Package mixture builds the compositions to study, and package chemked reads the experiments.
// Quantities are in K, Pa and s, and reactions are indices into the mechanism's Reactions.
//
// A system that fails or does not ignite is part of the result, and not an error. Errors that
// are the caller's to mend match [exp4.ErrInput].
package study
