package mechanism

const (
	maxBytes      = 32 << 20 // of all the files of a mechanism together
	maxNameLength = 256
	maxRefusals   = 1000 // reading stops there
	maxWarnings   = 10_000
)

// limit is the most that input may have of something, with the message for input that has more.
type limit struct {
	most    int
	message string
}

// The first five hold for all the files of a mechanism together.
var (
	lineLimit    = limit{500_000, "the mechanism is longer than the limit of %d lines"}
	valueLimit   = limit{2_000_000, "more YAML values than the limit of %d, with aliases expanded"}
	aliasLimit   = limit{100_000, "more YAML aliases than the limit of %d"}
	tokenLimit   = limit{2_000_000, "more words, numbers and signs than the limit of %d, with includes and macros expanded"}
	patternLimit = limit{1000, "more regular expressions as keys than the limit of %d"}

	nestingLimit   = limit{32, "dictionaries are nested deeper than the limit of %d"}
	fileLimit      = limit{32, "more files than the limit of %d"}
	sectionLimit   = limit{1000, "more sections than the limit of %d"} // in a CHEMKIN file, or in one list of a YAML phase
	elementLimit   = limit{200, "more elements than the limit of %d"}
	speciesLimit   = limit{20_000, "more species than the limit of %d"}
	wordLimit      = limit{100_000, "more words in the lists of elements and species than the limit of %d"}
	entryLimit     = limit{50_000, "more thermo entries than the limit of %d"}
	reactionLimit  = limit{100_000, "more reactions than the limit of %d"}
	parameterLimit = limit{1000, "more PLOG entries or Chebyshev coefficients than the limit of %d"} // of one rate

	lineLength     = limit{1 << 20, "the line is longer than the limit of %d bytes"}
	tokenLength    = limit{4096, "the word or the text in quotes is longer than the limit of %d bytes"}
	pathLength     = limit{4096, "the variables of the path are longer than the limit of %d bytes"}
	equationLength = limit{4096, "the equation is longer than the limit of %d bytes"}
	reactionLength = limit{256 << 10, "the reaction's lines are longer than the limit of %d bytes"}
)

// enforce stops the reading if a count is past its limit.
func (r *report) enforce(at place, l limit, count int) {
	if count > l.most {
		r.stop(at, l.message, l.most)
	}
}
