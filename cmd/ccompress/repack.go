package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/files/safefile"
)

var repackCommand = &command{
	name:     "repack",
	summary:  "move archives to another codec, engine or format",
	operands: "FILE...",
	examples: []example{
		{"ccompress repack --codec net games.pgn.ccz", "no longer need an engine"},
		{"ccompress repack --engine ./new games.pgn.ccz", "move to another release"},
	},
	details: `
Each archive is decoded and compressed again. The new one replaces it only after
it has been verified and is on disk. Joined archives become one. The codec and
the depth stay unless the options name others, or an engine. The format, the
model and the block size are those of the options.

Without --old-engine, the old archive is read with whichever fits among the
usual engine, those that --engine names and the kept copies. It is read with
any --model too, and the last --engine and --model write the new one.`,
	define: defineRepack,
}

type repack struct {
	flags                 *pflag.FlagSet
	settings              *settings
	oldEngines, oldModels *[]string
	reads                 readSet
	reporter              *reporter
}

func defineRepack(flags *pflag.FlagSet) action {
	r := &repack{flags: flags, settings: defineSettings(flags)}
	codec := flags.Lookup("codec")
	codec.Usage = strings.Replace(codec.Usage, " (the default)", "", 1) + " (default: the archive's)"
	r.oldEngines = pathsFlag(flags, "old-engine", "read the old archive with the engine at `PATH`; may be repeated")
	r.oldModels = pathsFlag(flags, "old-model", "read the old archive with the weights in `FILE` too; may be repeated")
	r.reporter = defineReporter(flags)
	return r.run
}

func (r *repack) run(ctx context.Context, con *console, names []string) error {
	switch {
	case len(names) == 0:
		return usagef("name an archive to repack")
	case slices.Contains(names, standardStream):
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

	r.reads = filesRead(slices.Concat(names, r.settings.files(), engineFiles(*r.oldEngines...), *r.oldModels)...)
	return forEach(ctx, con, operandsOf(names), func(name string) error {
		return explainReadError(r.repackFile(ctx, name, reading), "old-")
	})
}

func (r *repack) readingOptions() (archive.Options, error) {
	s := r.settings
	options := s.options
	if options.Engines = newEngines(*r.oldEngines, s.threads()); len(*r.oldEngines) == 0 {
		options.Engines.OtherPaths = *s.engines
	}
	return options, addModels(&options, *r.oldModels)
}

func (r *repack) writingOptions(in *input) (archive.Options, error) {
	options := r.settings.requested()
	if options.Codec == 0 && r.flags.Changed("codec") { // to auto
		return options, nil
	}
	return options.ForRepack(io.NewSectionReader(in.file, 0, in.size()))
}

func (r *repack) repackFile(ctx context.Context, name string, reading archive.Options) error {
	// Replacing a link would leave the archive behind it as it was.
	path, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	file, err := safefile.OpenToReplace(path) // against an --append meanwhile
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
	if err := r.reads.checkTemporaries(safefile.Temporaries(path)); err != nil {
		return err
	}
	out, err := safefile.Create(path, safefile.Replace)
	if err != nil {
		return err
	}
	defer out.Discard()

	done, err := r.recode(ctx, in, out, reading)
	if err != nil {
		return err
	}
	// Windows cannot replace an open file, and some SMB clients remove it and
	// then fail. Closing ends the lock, so it comes as late as it can.
	out.BeforeRename = func() error {
		in.Close()
		if err := safefile.CheckUnchanged(path, in.info); err != nil {
			return fmt.Errorf("not replaced: %w", err)
		}
		return nil
	}
	copyAttributes(r.settings.con, out, in.info)
	out.Durable = true
	if err := out.Commit(); err != nil {
		return err
	}
	return r.reporter.compressed(name, name, done)
}

func (r *repack) recode(ctx context.Context, in *input, out *safefile.File, reading archive.Options) (outcome, error) {
	writing, err := r.writingOptions(in)
	if err != nil {
		return outcome{}, err
	}
	if err := checkNeeds(ctx, in, reading); err != nil {
		return outcome{}, err
	}
	old, err := archive.NewReader(ctx, in, reading)
	if err != nil {
		return outcome{}, err
	}
	defer old.Close()
	e := encoding{in: in, options: writing, games: old, total: decodedSize(in), newWriter: writerTo(out), readBack: readerOf(out.Handle())}
	done, err := e.run(ctx, r.settings)
	if err == nil && old.UnfinishedAppend() {
		warnOfUnfinishedAppend(r.settings.con, in.name)
	}
	if err == nil {
		r.warnOfMergedGames(in, reading, done.Games)
	}
	return done, err
}

// warnOfMergedGames tells when members that were joined into one text hold fewer
// games than they did apart.
func (r *repack) warnOfMergedGames(in *input, reading archive.Options, games int64) {
	old, err := archive.Open(in.file, in.size(), reading)
	if err != nil {
		return // its text has been read all the same
	}
	defer old.Close()
	if before := int64(old.Games()); games < before {
		r.settings.con.warnf("%s: warning: every byte is kept, but the count of games falls from %d to %d, "+
			"as when only some members are UTF-16 or one ends within a game", in.name, before, games)
	}
}
