package ccompress_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// format1Model is the SHA-256 of the move model that format 1 embeds.
const format1Model = "081435cc08f2c3e364d77ed171328c2851b47d3edc7e288d007a52974b21f6a7"

// The golden archives read only some of the weights, so the files are pinned whole.
func TestEmbeddedFilesAreUnchanged(t *testing.T) {
	files := embeddedFiles(t)
	for name, sum := range map[string]string{
		"format 1's move model":       format1Model,
		"format 1's tag priors":       "942c6ef4d0a79760fc91cfb205aae86cfde5b9faf2fdb0bb08e50cafb43d82aa",
		"format 1's comment priors":   "4bc132dba2de48c6713ed699d578b3903d420af43d9ef469523e4afdb468b0c6",
		"format 1's prose priors":     "fd6814d6985eb50245f7c8c9fa73fdc9d5ee3061ec462079dadd0f1b8a70f5fb",
		"format 1's layout priors":    "5a06373325a319fb6f36492b682ca32fcb350a977f1e6d99eec817181437751c",
		"format 1's position weights": "c34d9b900d381fdd477c332462dd08913a28f74590097b3a3b9d465371e6b772",
		"format 2's move model":       "6bbefe453623f9eac35bfd975617f66eec5513f3123473be31f75b2f96e4762e",
		"format 2's tag priors":       "812a7fcf7dea93498e10c006afdcb0183e0ce7ef342247f6eca3f42c78a0d596",
		"format 2's comment priors":   "02f15d4f9f9423606ccda04231b291a2fd8920883b0413a7af18856b6c51e0d8",
		"turbo's tables":              "537bca7458b7b519ef8e5de2a9c10990f05b314860e0deaa89f94ce1ba003d21",
	} {
		if files[sum] == nil {
			t.Errorf("%s: no embedded file has the SHA-256 %s", name, sum)
		}
	}
}

// embeddedFiles returns the files that the internal packages embed, by their
// SHA-256. They are free to move, and to change their names.
func embeddedFiles(t *testing.T) map[string][]byte {
	t.Helper()
	directive, files := regexp.MustCompile(`(?m)^\s*//go:embed (\S+)$`), map[string][]byte{}
	tree := os.DirFS("internal")
	err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(tree, name)
		for _, match := range directive.FindAllSubmatch(source, -1) {
			// A pattern or a directory is not one of the files sought.
			if data, err := fs.ReadFile(tree, path.Join(path.Dir(name), string(match[1]))); err == nil {
				files[sha256Of(data)] = data
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
