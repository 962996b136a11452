// Prime makes the priors that the models of layout, tags, comments and prose
// embed. Run it from the module's root, with one PGN file for each source:
//
//	go run ./internal/cmd/prime [-root DIR] [-only layout,tags,comments,prose] FILE...
//
// Priors are format: archives made with the old ones do not open with the new.
// It writes only the newest format's files; see docs/blocks.md.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	only := flag.String("only", "", "make just the priors with these comma-separated `names`")
	root := flag.String("root", ".", "write under this `directory`, which has the module's layout")
	flag.Parse()
	if err := prime(context.Background(), os.Stdout, *root, *only, flag.Args()); err != nil {
		log.Fatal("prime: ", err)
	}
}

func prime(ctx context.Context, report io.Writer, root, only string, files []string) error {
	priors, err := choose(only)
	if err != nil {
		return err
	}
	// Priming takes minutes, so find a wrong directory first.
	for _, p := range priors {
		if _, err := os.Stat(filepath.Dir(filepath.Join(root, p.path))); err != nil {
			return fmt.Errorf("not the module's root: %w", err)
		}
	}
	samples, err := readSamples(files)
	if err != nil {
		return err
	}
	for _, p := range priors {
		data, err := p.make(ctx, samples)
		if err == nil {
			err = os.WriteFile(filepath.Join(root, p.path), data, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		fmt.Fprintf(report, "%s: %d bytes\n", p.path, len(data))
	}
	return nil
}

// choose returns the priors in a list of names, or for an empty list those
// that the format does not inherit.
func choose(names string) (chosen []prior, err error) {
	if names == "" {
		return slices.DeleteFunc(slices.Clone(allPriors), func(p prior) bool { return p.inherited != "" }), nil
	}
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(allPriors, func(p prior) bool { return p.name == name })
		if i < 0 {
			return nil, fmt.Errorf("no prior is named %q", name)
		}
		chosen = append(chosen, allPriors[i])
	}
	return chosen, nil
}

func readSamples(files []string) (samples [][]byte, err error) {
	if len(files) == 0 {
		return nil, errors.New("want files of games")
	}
	for _, name := range files {
		sample, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		samples = append(samples, sample)
	}
	return samples, nil
}
