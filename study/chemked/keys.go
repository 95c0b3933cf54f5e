package chemked

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	"go.yaml.in/yaml/v4"
)

// descriptive matches the keys that say where data come from and how sure they are.
// They cannot change a simulation, and may stand anywhere.
var descriptive = regexp.MustCompile(`^(file-.*|.*-(version|date)|.*(uncertainty|standard-deviation).*|` +
	`(comment|note|remark|detail|reference|author|keyword)s?|description|title|label|name|id|shot|run|source|doi|url|licen[cs]e|institution|facility)$`)

// expect refuses every key that is neither listed nor descriptive, since it may hold
// something that the simulation should follow.
func (m mapping) expect(keys ...string) {
	for _, key := range slices.Sorted(maps.Keys(m.fields)) {
		if !slices.Contains(keys, key) && !descriptive.MatchString(key) {
			m.get(key).refuse("the key %.60q is unknown in %s; correct or remove it", key, m.key)
		}
	}
}

// refuse keeps the points that a value belongs to from being simulated without it.
func (n node) refuse(format string, args ...any) {
	if n.present() && n.refusal == "" {
		n.refusal = fmt.Sprintf("line %d: %s", n.line(), fmt.Sprintf(format, args...))
	}
}

// anchorKeys are the keys that only define anchors, for use elsewhere in the file.
func (m mapping) anchorKeys(aliased map[*yaml.Node]bool) (keys []string) {
	for key, n := range m.fields {
		if !n.present() {
			continue
		}
		var items []*yaml.Node
		for i, item := range n.value.Content {
			if n.is(yaml.SequenceNode) || i%2 == 1 {
				items = append(items, item)
			}
		}
		used := slices.ContainsFunc(items, func(item *yaml.Node) bool { return aliased[item] })
		plain := slices.ContainsFunc(items, func(item *yaml.Node) bool { return item.Anchor == "" })
		if aliased[n.value] || used && !plain {
			keys = append(keys, key)
		}
	}
	return keys
}

// findAliased adds the values that the aliases within n stand for.
func findAliased(n *yaml.Node, aliased map[*yaml.Node]bool) {
	if n.Kind == yaml.AliasNode {
		aliased[n.Alias] = true
	}
	for _, item := range n.Content {
		findAliased(item, aliased)
	}
}
