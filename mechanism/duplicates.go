package mechanism

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
)

// course is a direction in which a reaction proceeds. Two reactions are duplicates if
// they share one, so that a map finds them all in linear time.
type course struct {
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

func courses(r Reaction, collider thirdBody) []course {
	from, to := sideKey(r.Reactants), sideKey(r.Products)
	if r.Reversible && from != to {
		return []course{{from, to, collider}, {to, from, collider}}
	}
	return []course{{from, to, collider}}
}

// reactionsByCourse lists, in file order, the reactions that take each course.
func (b *builder) reactionsByCourse() map[course][]int {
	groups := make(map[course][]int, 2*len(b.written))
	for i, r := range b.m.Reactions {
		for _, c := range courses(r, b.declaredName(b.written[i].collider)) {
			groups[c] = append(groups[c], i)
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

// twins maps a reaction to the first other one that duplicates it.
type twins map[int]int

func (t twins) add(group []int) {
	for _, i := range group[1:] {
		for _, pair := range [][2]int{{i, group[0]}, {group[0], i}} {
			if known, ok := t[pair[0]]; !ok || pair[1] < known {
				t[pair[0]] = pair[1]
			}
		}
	}
}

// checkDuplicates refuses an unmarked repeat, which may be a slip. As in Cantera, rates
// of different forms are no such repeat, and add up.
func (b *builder) checkDuplicates() {
	if b.stopped {
		return
	}
	ofAnyForm, ofOneForm := twins{}, twins{}
	for _, group := range b.reactionsByCourse() {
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
	for i, w := range b.written {
		equation := b.m.Reactions[i].Equation
		if _, paired := ofAnyForm[i]; w.negativePlog && !paired {
			b.refuse(w.at, "%s: the PLOG rates do not have a positive sum, and no duplicate makes up for them", quote(equation))
		} else if w.duplicate && !paired {
			b.warn(w.at, "%s is marked as a duplicate but has no twin", quote(equation))
		} else if twin := b.unmarkedTwin(i, ofOneForm); twin != "" {
			b.refuse(w.at, "%s is an unmarked duplicate of %s", quote(equation), twin)
		} else if twin := b.unmarkedTwin(i, ofAnyForm); twin != "" {
			b.warn(w.at, "%s is an unmarked duplicate of %s, with another form of rate; the two add up", quote(equation), twin)
		} else if w.negativePlog {
			b.warn(w.at, "%s has a negative PLOG rate, which is taken off that of its duplicate", quote(equation))
		}
	}
}

// unmarkedTwin describes the twin of a reaction that lacks its mark. Of two unmarked
// reactions, the later one speaks for both.
func (b *builder) unmarkedTwin(i int, t twins) string {
	twin, paired := t[i]
	if b.written[i].duplicate || !paired || twin > i && !b.written[twin].duplicate {
		return ""
	}
	return quote(b.m.Reactions[twin].Equation) + " at " + b.written[twin].at.from(b.written[i].at)
}
