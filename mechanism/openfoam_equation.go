package mechanism

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// foamTerm is a coefficient, a name, an order and the sign after them. A name may hold + and =, so it runs to a blank.
var foamTerm = regexp.MustCompile(`^\s*((?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)?\s*([^\s^+=][^\s^]*)(?:\^(\S*))?(?:\s*$|\s+([+=]))`)

// parseFoamEquation reads an equation such as "CH4^0.9 + 2O2^1.1 = CO2 + 2H2O". It also
// returns the order of each term, forwards and in reverse, which by default is its coefficient.
func parseFoamEquation(at place, text string) (eq equation, orders [2]side, err error) {
	eq = equation{text: text, at: at}
	sides, current := [2]*side{&eq.reactants, &eq.products}, 0
	for rest, sign := text, "+"; sign != ""; {
		term := foamTerm.FindStringSubmatch(rest)
		if term == nil {
			return eq, orders, fmt.Errorf("%s is not a species with an optional coefficient and order, and then + or =", quote(rest))
		}
		coefficient, ok := 1.0, true
		if term[1] != "" {
			coefficient, ok = decimal(term[1])
		}
		order := coefficient
		if ok && strings.Contains(term[0], "^") {
			order, ok = decimal(term[3])
		}
		if !ok {
			return eq, orders, fmt.Errorf("the coefficient or the order of %s is not a number", quote(term[2]))
		}
		sides[current].terms = append(sides[current].terms, namedTerm{term[2], coefficient, at})
		orders[current].terms = append(orders[current].terms, namedTerm{term[2], order, at})
		if rest, sign = rest[len(term[0]):], term[4]; sign == "=" {
			if current++; current == len(sides) {
				break
			}
		}
	}
	if current != 1 {
		err = errors.New("an equation needs exactly one =, and blanks before each sign")
	}
	return eq, orders, err
}

// ownOrders adds up the orders of each species on a side, and keeps those that are not its coefficient.
func (b *builder) ownOrders(eq *equation, orders side, stoichiometry []Term) (own []Term) {
	sums := b.stoichiometry(eq, orders)
	for _, t := range stoichiometry {
		if indexOf(sums, t.Species) < 0 {
			own = append(own, Term{t.Species, 0})
		}
	}
	for _, t := range sums {
		if i := indexOf(stoichiometry, t.Species); i < 0 || stoichiometry[i].Value != t.Value {
			own = append(own, t)
		}
	}
	return own
}
