package main

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const moduleRoot = "../../.."

var samples = []string{
	moduleRoot + "/testdata/odd/eval-clk.pgn",
	moduleRoot + "/testdata/odd/comments.pgn",
}

func emptyModule(t *testing.T) string {
	root := t.TempDir()
	for _, p := range allPriors {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(root, p.path)), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func readPrior(t *testing.T, root, path string) []byte {
	data, err := os.ReadFile(filepath.Join(root, path))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestPriorsAreRepeatableAndFitTheirModels(t *testing.T) {
	together, apart := emptyModule(t), emptyModule(t)
	if err := prime(t.Context(), io.Discard, together, "layout,tags,comments,prose", samples); err != nil {
		t.Fatal(err)
	}
	for _, p := range allPriors {
		if err := prime(t.Context(), io.Discard, apart, p.name, samples); err != nil {
			t.Fatal(err)
		}
		made, embedded := readPrior(t, together, p.path), readPrior(t, moduleRoot, cmp.Or(p.inherited, p.path))
		if !bytes.Equal(made, readPrior(t, apart, p.path)) {
			t.Errorf("%s differs when it is made alone", p.name)
		}
		// Only the book of openings grows with the samples.
		if len(made) > len(embedded) || len(made) < len(embedded) && p.name != "tags" {
			t.Errorf("%s has %d bytes, but %d are embedded", p.name, len(made), len(embedded))
		}
	}
}

func TestInheritedPriorsAreMadeOnlyByName(t *testing.T) {
	chosen, err := choose("")
	if err != nil || len(chosen) != 2 || chosen[0].name != "tags" || chosen[1].name != "comments" {
		t.Errorf("chose %v, error %v", chosen, err)
	}
}

func TestMistakes(t *testing.T) {
	root := emptyModule(t)
	for _, test := range []struct {
		root, only string
		files      []string
		want       string
	}{
		{root, "tags,moves", samples, `no prior is named "moves"`},
		{root, "", nil, "want files of games"},
		{root, "", []string{"missing.pgn"}, "missing.pgn"},
		{t.TempDir(), "", samples, "not the module's root"},
	} {
		if err := prime(t.Context(), io.Discard, test.root, test.only, test.files); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
		}
	}
}
