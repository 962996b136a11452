package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/files/safefile"
)

var repackCommand = &command{
	name:     "repack",
	summary:  "move archives to another codec or engine",
	operands: "FILE...",
	examples: []example{
		{"ccompress repack --codec net games.pgn.ccz", "no longer need an engine"},
		{"ccompress repack --engine ./new games.pgn.ccz", "move to another release"},
	},
	details: `
Each archive is decoded and compressed again. The new one replaces it only after
it has been verified and is on disk. Joined archives become one. The codec and
the block size are those of the options, and not those of the old archive.

Without --old-engine, the old archive is read with whichever fits among the
usual engine, the one that --engine names and the kept copies.`,
	define: defineRepack,
}

type repack struct {
	settings            *settings
	oldEngine, oldModel *string
	reporter            *reporter
}

func defineRepack(flags *pflag.FlagSet) action {
	r := &repack{settings: defineSettings(flags)}
	r.oldEngine = pathFlag(flags, "old-engine", "", "read the old archive with the engine at `PATH`")
	r.oldModel = pathFlag(flags, "old-model", "", "read the old archive with the weights in `FILE` (default: those of --model)")
	r.reporter = defineReporter(flags)
	return r.run
}

func (r *repack) run(ctx context.Context, con *console, operands []string) error {
	switch {
	case len(operands) == 0:
		return usagef("name an archive to repack")
	case slices.Contains(operands, standardStream):
		return usagef("repack replaces files, and cannot read stdin")
	}
	r.reporter.attach(con)
	r.settings.removesInput = true
	if err := r.settings.start(con); err != nil {
		return err
	}
	defer r.settings.stop()
	reading, err := r.readingOptions()
	if err != nil {
		return err
	}
	defer reading.Engines.Close()

	names := func(yield func(string, error) bool) {
		for _, name := range operands {
			if !yield(name, nil) {
				return
			}
		}
	}
	return forEach(ctx, con, names, func(name string) error {
		return explainReadError(r.repackFile(ctx, name, reading), "old-")
	})
}

func (r *repack) readingOptions() (options archive.Options, err error) {
	s := r.settings
	options = s.options
	if *r.oldModel != "" {
		if options.Model, err = loadModel(*r.oldModel); err != nil {
			return options, err
		}
	}
	options.Engines = s.newEngines(*r.oldEngine)
	options.Engines.Kept = func(name string, fingerprint uint64) string {
		if s.pool != nil && s.pool.Identity().Name == name && s.pool.Identity().Fingerprint == fingerprint {
			return s.pool.Path()
		}
		if s.pool == nil && *s.enginePath != "" { // no engine writes, so it is meant for reading
			return *s.enginePath
		}
		return keptEngine(name, fingerprint)
	}
	return options, nil
}

func (r *repack) repackFile(ctx context.Context, name string, reading archive.Options) error {
	// Replacing a link would leave the archive behind it as it was.
	path, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	file, err := safefile.OpenLocked(path, os.O_RDONLY) // against an --append meanwhile
	if err != nil {
		return err
	}
	in, err := newInput(ctx, name, file)
	if err != nil {
		return err
	}
	defer in.Close()
	if err := refusePacked(in); err != nil {
		return err
	}
	out, err := safefile.Create(path, safefile.Replace)
	if err != nil {
		return err
	}
	defer out.Discard()

	stats, err := r.recode(ctx, in, out, reading)
	if err != nil {
		return err
	}
	if err := safefile.CheckUnchanged(path, in.info); err != nil {
		return fmt.Errorf("not replaced: %w", err)
	}
	if runtime.GOOS == "windows" {
		in.Close() // it cannot be replaced while it is open
	}
	copyAttributes(r.settings.con, out, in.info)
	out.Durable = true
	if err := out.Commit(); err != nil {
		return err
	}
	return r.reporter.compressed(name, name, r.settings, stats)
}

func (r *repack) recode(ctx context.Context, in *input, out *safefile.File, reading archive.Options) (archive.Stats, error) {
	// The search for the old engine depends on which one writes.
	if _, err := r.settings.forWriting(ctx); err != nil {
		return archive.Stats{}, err
	}
	if err := checkNeeds(ctx, in, reading); err != nil {
		return archive.Stats{}, err
	}
	old, err := archive.NewReader(ctx, in, reading)
	if err != nil {
		return archive.Stats{}, err
	}
	defer old.Close()
	e := encoding{in: in, games: old, total: decodedSize(in), newWriter: writerTo(out), readBack: readerOf(out.Handle())}
	stats, err := e.run(ctx, r.settings)
	if err == nil && old.UnfinishedAppend() {
		warnOfUnfinishedAppend(r.settings.con, in.name)
	}
	return stats, err
}
