package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// buildTags leave the assembly out, so that every processor runs the same code.
const buildTags = "-tags=purego"

// A file is a source file, with how often its statements ran.
type file struct {
	fset   *token.FileSet
	syntax *ast.File
	info   *types.Info
	blocks []block
}

// A block is a run of statements in a coverage profile.
type block struct {
	start, end [2]int // line and column
	count      int64
}

// parseProfile returns the blocks of each file, by import path and file name.
func parseProfile(profile string) (map[string][]block, error) {
	blocks := map[string][]block{}
	_, profile, _ = strings.Cut(profile, "\n") // the mode
	for line := range strings.Lines(profile) {
		name, rest, _ := strings.Cut(line, ":")
		var b block
		if _, err := fmt.Sscanf(rest, "%d.%d,%d.%d %d %d", &b.start[0], &b.start[1], &b.end[0], &b.end[1], new(int), &b.count); err != nil {
			return nil, fmt.Errorf("the profile's line %q: %w", line, err)
		}
		blocks[name] = append(blocks[name], b)
	}
	return blocks, nil
}

// loadSource type-checks the root package and those of the module that it imports.
func loadSource(profile string) (files []*file, err error) {
	blocks, err := parseProfile(profile)
	if err != nil {
		return nil, err
	}
	command := exec.Command("go", "list", buildTags, "-deps", "-export", "-json=ImportPath,Dir,GoFiles,Export,Module", ".")
	command.Stderr = os.Stderr
	listing, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	fset, exports := token.NewFileSet(), map[string]string{}
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	for packages := json.NewDecoder(bytes.NewReader(listing)); packages.More(); {
		var p struct {
			ImportPath, Dir, Export string
			GoFiles                 []string
			Module                  struct{ Main bool }
		}
		if err := packages.Decode(&p); err != nil {
			return nil, err
		}
		if exports[p.ImportPath] = p.Export; !p.Module.Main {
			continue
		}
		info := &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}}
		var trees []*ast.File
		for _, name := range p.GoFiles {
			syntax, err := parser.ParseFile(fset, filepath.Join(p.Dir, name), nil, 0)
			if err != nil {
				return nil, err
			}
			trees, files = append(trees, syntax), append(files, &file{fset, syntax, info, blocks[p.ImportPath+"/"+name]})
		}
		if _, err := config.Check(p.ImportPath, fset, trees, info); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// count returns how often the code at a place ran.
func (f *file) count(pos token.Pos) (count int64) {
	p := f.fset.Position(pos)
	latest := [2]int{}
	for _, b := range f.blocks {
		if at := [2]int{p.Line, p.Column}; !before(at, b.start) && !before(b.end, at) && before(latest, b.start) {
			latest, count = b.start, b.count
		}
	}
	return count
}

func before(a, b [2]int) bool { return a[0] < b[0] || a[0] == b[0] && a[1] < b[1] }

// entries returns how often a list of statements began. An empty one is counted just after its opening.
func (f *file) entries(opening token.Pos, list []ast.Stmt) int64 {
	if len(list) == 0 {
		return f.count(opening + 1)
	}
	return f.count(list[0].Pos())
}
