package mechanism

import "regexp"

const (
	unpack   = "; unpack it first"
	saveText = "; save the mechanism as plain text"
	convert  = "; only Cantera YAML, CHEMKIN and OpenFOAM dictionaries are read"
)

// binaryFormats are known by their first bytes.
var binaryFormats = []struct{ start, name string }{
	{"\x1f\x8b", "a gzip archive" + unpack},
	{"BZh9", "a bzip2 archive" + unpack},
	{"\xfd7zXZ", "an xz archive" + unpack},
	{"\x28\xb5\x2f\xfd", "a zstd archive" + unpack},
	{"7z\xbc\xaf", "a 7z archive" + unpack},
	{"Rar!\x1a", "a RAR archive" + unpack},
	{"PK\x03\x04", "a zip archive or an office document; unpack it, or save the mechanism as plain text"},
	{"\xd0\xcf\x11\xe0", "a Word or Excel document" + saveText},
	{"%PDF-", "a PDF document" + saveText},
	{"\x89PNG", "a picture" + saveText},
	{"\xff\xd8\xff", "a picture" + saveText},
	{"\x89HDF", "an HDF5 file" + convert},
}

type textFormat struct {
	sign *regexp.Regexp
	name string
}

// wrappers may hold a whole mechanism, in markup that spoils it.
var wrappers = []textFormat{
	{regexp.MustCompile(`(?is)\A\s*<(.*<)?(!doctype html|html|head|body|pre)[\s>]`), "an HTML page; download the raw file"},
	{regexp.MustCompile(`\A\{\\rtf`), "an RTF document" + saveText},
}

var thermoFormat = textFormat{
	regexp.MustCompile(`(?im)^\s*THERMO?( +ALL| +NASA9)?\s*$|^([ -]\d\.\d{8}[ED][-+ ]\d\d){5}`),
	"CHEMKIN thermo data; give it with --thermo, beside the file of species and reactions",
}

// textFormats are in order, the surest signs first.
var textFormats = []textFormat{
	{regexp.MustCompile(`<ctml[\s>]`), "in Cantera's XML format (CTML); convert it with ctml2yaml"},
	{regexp.MustCompile(`\A\s*<[?!\pL]`), "an XML file" + convert},
	{regexp.MustCompile(`\Aversion \S*git-lfs`), "a Git LFS pointer; fetch the file with git lfs pull"},
	foamFormat,
	{regexp.MustCompile(`(?m)^(entry\(\s*(index|label)|species\(\s*label)\s*=`), "an RMG file; use the CHEMKIN or Cantera file that RMG writes"},
	{regexp.MustCompile(`(?m)^\s*(ideal_gas|units|species|(\w+_)?reaction) ?\(\s*(\w+\s*=|["')])`), "in Cantera's CTI format; convert it with cti2yaml"},
	{regexp.MustCompile(`(?im)^\s*Let (allowed|additional|temperature|units)\b|->.*\{\s*ai?\s*=`), "a FlameMaster mechanism" + convert},
	{regexp.MustCompile(`(?m)^#(EQUATIONS|DEFVAR)\b`), "a KPP mechanism" + convert},
	{regexp.MustCompile(`(?m)^(datapoints|chemked-version):`), "a ChemKED experiment, which validate takes after a mechanism"},
	{regexp.MustCompile(`\A\s*(\[\s*)?\{\s*"`), `JSON without Cantera's "phases"` + convert},
	{regexp.MustCompile(`(?i)CHEMKIN.*INTERPRETER OUTPUT|ELEMENTS\s+ATOMIC\s+CONSIDERED`), "the CHEMKIN interpreter's listing; give its input file"},
	{regexp.MustCompile(`(?im)^\s*(ELEM(ENTS?)?|SPEC(IES)?|REAC(TIONS?)?)\s*$`), ""}, // a part of a mechanism
	thermoFormat,
	{regexp.MustCompile(`(?m)^[ \t]*[^\s!]+[ \t]+[012]([ \t]+\d*\.?\d+\.?){5}[ \t]*(!|$)`), "CHEMKIN transport data, which are not needed; give the file of species and reactions"},
	{regexp.MustCompile(`\A([^\n!#,;\t]*[,;\t])+[^\n]*\n([^\n,;\t]*[,;\t])+[ "]*[-+.\d]`), "a table" + convert},
}

// identify names the first of the formats whose sign is near the start of a text.
func identify(text string, formats []textFormat) string {
	const searched = 64 << 10
	for _, f := range formats {
		if f.sign.MatchString(text[:min(len(text), searched)]) {
			return f.name
		}
	}
	return ""
}

// refuseWhole puts one message in place of all that reading a file of another kind has found.
func (b *builder) refuseWhole(path, message string) {
	b.report = report{}
	b.stop(place{file: path}, "%s", message)
}
