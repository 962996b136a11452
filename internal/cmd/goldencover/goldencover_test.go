package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// The module in testdata says "missed:" on the line of each branch that its test misses.
func TestFindsWhatAnExampleMisses(t *testing.T) {
	profileName := t.TempDir() + "/profile"
	t.Chdir("testdata")
	if output, err := exec.Command("go", "test", "-covermode=count", "-coverprofile="+profileName, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	profile, _ := os.ReadFile(profileName)
	files, err := loadSource(string(profile))
	if err != nil {
		t.Fatal(err)
	}
	var got, want []string
	for _, b := range (exceptions{}).apply(findBranches(files)).missed {
		got = append(got, b.key())
	}
	source, _ := os.ReadFile("example.go")
	for line := range strings.Lines(string(source)) {
		if _, key, ok := strings.Cut(line, "// missed: "); ok {
			want = append(want, strings.TrimSpace(key))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		t.Errorf("got:\n%swant:\n%s", exceptions(got), exceptions(want))
	}
}

var branches = []branch{
	{"a/a.go", 1, "Coder.code", "if n > 0", false},
	{"a/a.go", 1, "Coder.code", "unless n > 0", true},
	{"b/pool.go", 2, "start", "default", false},
}

func TestExceptions(t *testing.T) {
	for list, passes := range map[string]bool{
		"# Why.\nCoder.code: if n > 0 // a remark\nb/p*.go":             true,
		"# Why.\nCoder.code\n\n# Why.\nstart":                           true,
		"# One is missing.\nCoder.code":                                 false,
		"# One has no reason.\nCoder.code\n\nstart":                     false,
		"# One is gone.\nCoder.code\nstart\nstop":                       false,
		"# One is taken.\nCoder.code: unless n > 0\nCoder.code\nstart":  false,
		"# One is another way.\nCoder.code: unless n > 0\nstart: if ok": false,
	} {
		if r := parseExceptions(list).apply(branches); r.passes() != passes {
			t.Errorf("%q:\n%s", list, r)
		}
	}
}

func TestRenewing(t *testing.T) {
	const want = "# Why.\nCoder.code: if n > 0 // a remark\n\nstart: default // b/pool.go:2\n"
	for _, old := range []string{"Coder.code: if n > 0", "Model.code: if m.size > 0", "codeIt: if n > 0"} {
		list := parseExceptions("# Why.\n" + old + " // a remark\nstop: default\n")
		if list = list.renewed(list.apply(branches)); list.String() != want || list.apply(branches).passes() {
			t.Errorf("from %q:\n%s", old, list)
		}
	}
}
