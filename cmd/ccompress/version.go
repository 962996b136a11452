package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/ccompress/ccompress/internal/archive"
)

// version is set by the linker in release builds: -X main.version=1.0.0.
var version string

func versionText() string {
	return fmt.Sprintf("ccompress %s\nreads and writes archive format 1 to format %d, with the codecs %v, %v, %v and %v\n",
		cmp.Or(version, moduleVersion()), archive.FormatVersion, archive.Engine, archive.Net, archive.Fast, archive.Turbo)
}

// moduleVersion is the version that go install or go build recorded.
func moduleVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return "(devel)"
}
