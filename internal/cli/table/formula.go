package table

import "strings"

// TextMark starts a cell that a spreadsheet must not take for a formula.
const TextMark = "'"

// asText marks a cell that a spreadsheet would evaluate. A cell that has the mark is left
// alone, so a table can be read and written any number of times.
func asText(cell string) string {
	trimmed := strings.TrimSpace(cell)
	if trimmed == "" || !strings.ContainsRune("=+-@", rune(trimmed[0])) || spellsNumber(strings.TrimSuffix(trimmed, "%")) {
		return cell
	}
	return TextMark + cell
}

func spellsNumber(text string) bool {
	_, err := parseNumber(text, true)
	return err == nil || decimal.MatchString(text) || grouped.MatchString(text)
}
