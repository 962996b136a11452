package unpack

import (
	"strings"
)

// NamedBy returns the format that a file's suffix names, or nil.
func NamedBy(name string) *Format {
	_, f := cutSuffix(name)
	return f
}

// InnerName returns the name of what unpacking a file gives: a.pgn for
// a.pgn.gz, a.pgn.zip, a.zip and a.tar.gz.
func InnerName(name string) string {
	bundle := false
	for {
		inner, f := cutSuffix(name)
		if f == nil || f == CCZ {
			break
		}
		name, bundle = inner, bundle || f.bundle
	}
	if bundle && !HasSuffix(name, ".pgn") {
		name += ".pgn"
	}
	return name
}

// HoldsPGN reports whether a name is that of a PGN file, packed or not, or of a
// bundle, which may hold some.
func HoldsPGN(name string) bool { return HasSuffix(InnerName(name), ".pgn") }

// tarSuffixes spells out the short suffixes of compressed tar files.
var tarSuffixes = map[string]string{".tgz": ".tar.gz", ".tbz2": ".tar.bz2", ".txz": ".tar.xz", ".tzst": ".tar.zst"}

// cutSuffix returns a file name without its format's suffix, and the format.
// Without such a suffix it returns name and nil.
func cutSuffix(name string) (string, *Format) {
	for short, long := range tarSuffixes {
		if HasSuffix(name, short) {
			name = name[:len(name)-len(short)] + long
		}
	}
	for _, f := range formats {
		if len(name) > len(f.suffix) && HasSuffix(name, f.suffix) {
			return name[:len(name)-len(f.suffix)], f
		}
	}
	return name, nil
}

// HasSuffix reports whether a name ends in a suffix, in any letter case.
func HasSuffix(name, suffix string) bool {
	return strings.EqualFold(name[max(len(name)-len(suffix), 0):], suffix)
}
