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
		collider := b.written[i].collider
		if k, named := b.speciesIndex.find(collider.name); named && collider.name != anySpecies {
			collider.name = b.m.Species[k].Name
		}
		for _, c := range courses(r, collider) {
			groups[c] = append(groups[c], i)
		}
	}
	return groups
}

func (b *builder) checkDuplicates() {
	if b.stopped {
		return
	}
	twins := make(map[int]int)
	for _, group := range b.reactionsByCourse() {
		for _, i := range group[1:] {
			for _, pair := range [][2]int{{i, group[0]}, {group[0], i}} {
				if known, ok := twins[pair[0]]; !ok || pair[1] < known {
					twins[pair[0]] = pair[1]
				}
			}
		}
	}
	for i, w := range b.written {
		equation := b.m.Reactions[i].Equation
		twin, paired := twins[i]
		switch {
		case w.duplicate && !paired:
			b.warn(w.at, "%s is marked as a duplicate but has no twin", quote(equation))
		// Of two unmarked reactions, the later one speaks for both.
		case !w.duplicate && paired && (twin < i || b.written[twin].duplicate):
			b.refuse(w.at, "%s is an unmarked duplicate of %s at %s",
				quote(equation), quote(b.m.Reactions[twin].Equation), b.written[twin].at.from(w.at))
		}
	}
}
