package mechanism

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// parameterCounts lists the keywords that take only numbers, and how many. CHEB takes any.
var parameterCounts = map[string][]int{
	"LOW": {3}, "HIGH": {3}, "REV": {3}, "TROE": {3, 4}, "SRI": {3, 5},
	"PLOG": {4}, "CHEB": nil, "TCHEB": {2}, "PCHEB": {2}, "HV": {1},
}

var unsupportedKeywords = map[string]string{
	"LT": "a Landau-Teller rate", "RLT": "a Landau-Teller rate",
	"JAN": "a Janev rate", "FIT1": "a power-series rate", "USRPROG": "a user's rate routine",
	"TDEP": "an electron or species temperature", "EXCI": "an electron's energy loss",
	"MOME": "electron momentum transfer", "XSMI": "an ion's collision cross-section",
	"STICK": "surface chemistry", "COV": "surface chemistry", "BOHM": "surface chemistry",
	"MWON": "surface chemistry", "MWOFF": "surface chemistry",
}

func isDuplicateMark(word string) bool {
	return strings.EqualFold(word, "DUP") || abbreviates(word, "DUPLICATES")
}

// perMole matches the slash inside a unit, which would end the parameters of UNITS.
var perMole = regexp.MustCompile(`(?i)(CAL|JOULES?)/MOLE?S?\b`)

// readAuxiliary reads the items of a line. A remark may end one that has held data.
func (c *chemkinReaction) readAuxiliary(l line, afterData bool) {
	text := l.text
	if strings.Contains(strings.ToUpper(text), "UNITS") {
		text = perMole.ReplaceAllString(text, "$1")
	}
	for ; strings.TrimSpace(text) != ""; afterData = true {
		if trimmed := strings.TrimLeft(text, " \t/,;"); afterData && trimmed != strings.TrimLeft(text, " \t") {
			c.warn(l.at, "a stray slash or comma is ignored in %s", quote(l.text))
			text = trimmed
			continue
		}
		it, rest := cutItem(text)
		it.at = l.at
		remark := afterData && !c.isAuxiliary(it)
		switch {
		case remark && c.isRemark(text):
			c.warn(l.at, "the remark %s is ignored", quote(text))
			return
		case remark:
			c.refuse(l.at, "%s may be data or a remark; correct it, or start it with !", quote(text))
			return
		case !c.readItem(it):
			c.refuse(l.at, "the line is not understood: %s", quote(l.text))
			return
		case it.unclosed:
			c.warnUnclosed(l.at, it)
		}
		text = rest
	}
}

// readItem takes one keyword or efficiency, and says whether it has the form of one.
func (c *chemkinReaction) readItem(it item) bool {
	keyword, fields := strings.ToUpper(it.name), fortranFields(it.parameters)
	_, numeric := parameterCounts[keyword]
	switch {
	case len(fields) == 1 && c.isSpecies(it.name):
		c.efficiencies = append(c.efficiencies, c.namedNumber(it, it.name, fields[0]))
	case unsupportedKeywords[keyword] != "":
		c.refuse(it.at, "%s (%s) is not supported", unsupportedKeywords[keyword], keyword)
	case !it.slashed:
		c.eq.duplicate = c.eq.duplicate || isDuplicateMark(keyword)
		return isDuplicateMark(keyword)
	case numeric:
		c.readNumbers(it, keyword, fields)
	case keyword == "UNITS" && slices.Contains(strings.Fields(strings.ToUpper(it.parameters)), "MOLE"):
		c.refuse(it.at, "UNITS /MOLE/ means molecules to CHEMKIN and moles to Cantera; write MOLECULES or MOLES")
	case keyword == "UNITS":
		setUnits(c.builder, &c.units, line{it.at, it.parameters})
	case keyword == "FORD" && len(fields) == 2:
		c.orders = append(c.orders, c.namedNumber(it, fields[0], fields[1]))
	case keyword == "RORD" && len(fields) == 2:
		c.reverseOrders = append(c.reverseOrders, c.namedNumber(it, fields[0], fields[1]))
	case len(fields) == 1 && keyword != "FORD" && keyword != "RORD":
		c.refuse(it.at, "an efficiency is given for the undeclared species %s", quote(it.name))
	default:
		return false
	}
	return true
}

func (c *chemkinReaction) namedNumber(it item, name, text string) namedTerm {
	value, ok := fortranNumber(text)
	if !ok {
		c.refuse(it.at, "%s: %s is not a number", quote(it.name), quote(text))
	}
	return namedTerm{name, value, it.at}
}

func (c *chemkinReaction) readNumbers(it item, keyword string, fields []string) {
	numbers, err := fortranNumbers(fields)
	counts := parameterCounts[keyword]
	switch {
	case err != nil:
		c.refuse(it.at, "%s: %v", keyword, err)
	case counts != nil && !slices.Contains(counts, len(numbers)):
		c.refuse(it.at, "%s takes %s numbers, not %s", keyword, alternatives(counts), quote(it.parameters))
	case c.has(keyword) && keyword != "PLOG" && keyword != "CHEB":
		c.refuse(it.at, "%s is given twice for one reaction", keyword)
	default:
		c.keywords[keyword] = append(c.keywords[keyword], numbers...)
	}
}

func alternatives(counts []int) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(counts), "[]"), " ", " or ")
}

func (c *chemkinReaction) has(keyword string) bool {
	_, ok := c.keywords[keyword]
	return ok
}
