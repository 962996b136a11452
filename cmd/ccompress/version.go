package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/format"
)

// version is set by the linker in release builds: -X main.version=1.0.0.
var version string

func versionText() string {
	text := "ccompress " + cmp.Or(version, moduleVersion()) + "\n"
	for v := format.V1; v <= format.Newest; v++ {
		var codecs []string
		for _, codec := range []archive.Codec{archive.Engine, archive.Net, archive.Fast, archive.Turbo} {
			if v >= codec.FirstVersion() {
				codecs = append(codecs, codec.String())
			}
		}
		text += fmt.Sprintf("reads and writes archive format %d, with the codecs %s", v, strings.Join(codecs, ", "))
		if v == archive.DefaultVersion {
			text += " (the default format)"
		}
		text += "\n"
	}
	return text
}

// moduleVersion is the version that go install or go build recorded.
func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "(devel)"
}
