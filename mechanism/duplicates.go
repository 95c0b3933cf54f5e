package mechanism

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// direction is a way in which a reaction proceeds. Two reactions are duplicates if
// they share one, so that a map finds them all in linear time.
type direction struct {
	from, to string
	collider thirdBody
}

func sideKey(terms []Term) string {
	bySpecies := func(a, b Term) int { return cmp.Compare(a.Species, b.Species) }
	var key []byte
	for _, t := range slices.SortedFunc(slices.Values(terms), bySpecies) {
		key = fmt.Appendf(key, " %d:", t.Species)
		key = strconv.AppendFloat(key, t.Value, 'g', 12, 64)
	}
	return string(key)
}

func directions(r Reaction, collider thirdBody) []direction {
	from, to := sideKey(r.Reactants), sideKey(r.Products)
	if r.Reversible && from != to {
		return []direction{{from, to, collider}, {to, from, collider}}
	}
	return []direction{{from, to, collider}}
}

// reactionsByDirection lists, in file order, the reactions that take each direction.
func (b *builder) reactionsByDirection() map[direction][]int {
	groups := make(map[direction][]int, 2*len(b.equations))
	for i, r := range b.m.Reactions {
		for _, d := range directions(r, b.declaredName(b.equations[i].reactants.collider)) {
			groups[d] = append(groups[d], i)
		}
	}
	return groups
}

// formOf tells apart the forms of rate, each falloff function being one.
func formOf(rate Rate) string {
	if f, ok := rate.(Falloff); ok {
		return fmt.Sprintf("%T %t", f.Broadening, f.Activated)
	}
	return fmt.Sprintf("%T", rate)
}

// duplicateOf maps a reaction to the first other one that duplicates it.
type duplicateOf map[int]int

func (d duplicateOf) add(group []int) {
	for _, i := range group[1:] {
		for _, pair := range [][2]int{{i, group[0]}, {group[0], i}} {
			if known, ok := d[pair[0]]; !ok || pair[1] < known {
				d[pair[0]] = pair[1]
			}
		}
	}
}

// checkDuplicates refuses an unmarked repeat, which may be a slip. As in Cantera, rates
// of different forms are no such repeat, and add up.
func (b *builder) checkDuplicates() {
	ofAnyForm, ofOneForm := duplicateOf{}, duplicateOf{}
	for _, group := range b.reactionsByDirection() {
		if len(group) == 1 {
			continue
		}
		ofAnyForm.add(group)
		byForm := map[string][]int{}
		for _, i := range group {
			form := formOf(b.m.Reactions[i].Rate)
			byForm[form] = append(byForm[form], i)
		}
		for _, alike := range byForm {
			ofOneForm.add(alike)
		}
	}
	for i, eq := range b.equations {
		_, sign := magnitude(b.m.Reactions[i].Rate)
		if _, paired := ofAnyForm[i]; sign < 0 && !paired {
			b.refuse(eq.at, "%s: the PLOG rates do not have a positive sum, and no duplicate makes up for them", quote(eq.text))
		} else if eq.duplicate && !paired {
			b.warn(eq.at, "%s is marked as a duplicate but has no twin", quote(eq.text))
		} else if other := b.describeUnmarked(i, ofOneForm); other != "" {
			b.refuse(eq.at, "%s is an unmarked duplicate of %s", quote(eq.text), other)
		} else if other := b.describeUnmarked(i, ofAnyForm); other != "" {
			b.warn(eq.at, "%s is an unmarked duplicate of %s, with another form of rate; the two add up", quote(eq.text), other)
		} else if sign < 0 {
			b.warn(eq.at, "%s has a negative PLOG rate, which is taken off that of its duplicate", quote(eq.text))
		}
	}
}

// describeUnmarked describes the duplicate of a reaction that lacks its mark. Of two unmarked
// reactions, the later one speaks for both.
func (b *builder) describeUnmarked(i int, d duplicateOf) string {
	other, paired := d[i]
	if b.equations[i].duplicate || !paired || other > i && !b.equations[other].duplicate {
		return ""
	}
	return quote(b.m.Reactions[other].Equation) + " at " + b.equations[other].at.from(b.equations[i].at)
}
