package mechanism

import "fmt"

// Input beyond these limits is refused. The first three hold for all the files of a
// mechanism together.
const (
	maxBytes      = 32 << 20
	maxLines      = 500_000
	maxYAMLValues = 2_000_000 // with aliases expanded

	maxFiles          = 32
	maxLineLength     = 1 << 20
	maxNameLength     = 256
	maxEquationLength = 4096
	maxReactionLength = 256 << 10 // of a CHEMKIN reaction with its auxiliary lines
	maxElements       = 200
	maxSpecies        = 20_000
	maxReactions      = 100_000
	maxListedWords    = 100_000 // in CHEMKIN's lists of elements and species, repeats included
	maxThermoEntries  = 50_000
	maxRateParameters = 1000 // PLOG entries or Chebyshev coefficients of one rate
	maxYAMLDepth      = 32
	maxYAMLAliases    = 100_000
	maxSections       = 1000 // in a CHEMKIN file, or in one list of a YAML phase

	maxRefusals = 1000 // reading stops there
	maxWarnings = 10_000
)

var (
	errLongEquation   = fmt.Errorf("the equation is longer than the limit of %d bytes", maxEquationLength)
	errLongReaction   = fmt.Errorf("the reaction's lines are longer than the limit of %d KiB", maxReactionLength>>10)
	errManySpecies    = fmt.Errorf("more species than the limit of %d", maxSpecies)
	errLongLists      = fmt.Errorf("more words in the lists of elements and species than the limit of %d", maxListedWords)
	errManyEntries    = fmt.Errorf("more thermo entries than the limit of %d", maxThermoEntries)
	errManyReactions  = fmt.Errorf("more reactions than the limit of %d", maxReactions)
	errManyParameters = fmt.Errorf("more PLOG entries or Chebyshev coefficients than the limit of %d", maxRateParameters)
	errManySections   = fmt.Errorf("more sections than the limit of %d", maxSections)
	errDeepYAML       = fmt.Errorf("nesting is deeper than the limit of %d", maxYAMLDepth)
	errManyValues     = fmt.Errorf("more YAML values than the limit of %d, with aliases expanded", maxYAMLValues)
	errManyAliases    = fmt.Errorf("more YAML aliases than the limit of %d", maxYAMLAliases)
)
