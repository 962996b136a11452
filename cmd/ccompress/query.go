package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/export"
	"github.com/ccompress/ccompress/internal/files/safefile"
	"github.com/ccompress/ccompress/internal/files/unpack"
	"github.com/ccompress/ccompress/internal/game"
	"github.com/ccompress/ccompress/internal/query"
)

// A queryJob is what search and export share: it takes files through a filter,
// and writes the matches.
type queryJob struct {
	filter          *query.Filter
	outputName      *string
	charset         game.Charset
	engines, models *[]string
	threads         func() int
	maxOutput       *int64
	force, quiet    bool
	onlyCounts      bool // so the terminal is free for progress

	con     *console
	search  *query.Search
	options archive.Options
}

// defineShared declares the flags that are not filters.
func (j *queryJob) defineShared(flags *pflag.FlagSet) {
	j.outputName = pathFlag(flags, "output", "o", "write to `FILE`, not to stdout")
	flags.BoolVarP(&j.force, "force", "f", false, "overwrite that file")
	flags.Func("encoding", "read tags that are not UTF-8 as `NAME` (default windows-1252)", func(name string) (err error) {
		j.charset, err = game.LookupCharset(name)
		return err
	})
	j.engines = pathsFlag(flags, "engine", "decode with the UCI engine at `PATH`; may be repeated")
	j.models = pathsFlag(flags, "model", "decode with the weights in `FILE`; may be repeated")
	j.threads = threadsFlag(flags)
	j.maxOutput = sizeFlag(flags, "max-output", 1, maxSize, "fail rather than read more than `SIZE` of PGN from a file")
	flags.BoolVarP(&j.quiet, "quiet", "q", false, "show errors only")
}

func (j *queryJob) run(ctx context.Context, con *console, files []string, newWriter func(*output) (export.Writer, error)) (err error) {
	j.con, con.quiet = con, j.quiet
	if j.search, err = query.New(*j.filter, j.charset, j.threads()); err != nil {
		return usagef("--%v", err)
	}
	if packing := unpack.NamedBy(*j.outputName); packing != nil {
		return usagef("the output would not be %s data, as the name %s says: pipe it into a program that packs it", packing.Name, *j.outputName)
	}
	if len(files) == 0 {
		if files = []string{standardStream}; isTerminal(os.Stdin) {
			return usagef("name a file, or send the games to stdin")
		}
	}
	if j.options, err = readingOptions(*j.engines, *j.models, j.threads()); err != nil {
		return err
	}
	defer j.options.Engines.Close()
	j.options.MaxOutput = *j.maxOutput
	tuneScheduler()

	reads := filesRead(slices.Concat(files, engineFiles(*j.engines...), *j.models)...)
	out, err := openOutput(ctx, con, reads, cmp.Or(*j.outputName, standardStream), safefile.Existing(j.force), safefile.Create)
	if err != nil {
		return explainCreateError(err)
	}
	defer out.discard()
	to, err := newWriter(out)
	if err != nil {
		return err
	}
	fillsTerminal := out.terminal && !j.onlyCounts
	if err := forEach(ctx, con, operandsOf(files), func(name string) error { return j.searchFile(ctx, name, to, fillsTerminal) }); err != nil {
		return err
	}
	if err := to.Close(); err != nil || out.file == nil {
		return err
	}
	return out.file.Commit()
}

func (j *queryJob) searchFile(ctx context.Context, name string, to export.Writer, hideProgress bool) error {
	if j.search.Finished() {
		if name == standardStream {
			return nil
		}
		_, err := os.Stat(name) // a mistyped name is an error whatever the limit
		return err
	}
	in, err := j.open(ctx, name)
	if err != nil {
		return err
	}
	defer in.Close()

	options := j.options
	bar := &progress{con: j.con, label: displayName(name), total: decodedSize(in.input), hidden: hideProgress}
	if in.Unpacker != nil {
		bar.total = in.expectedSize(&bar.done)
	}
	defer bar.start(&options)()
	batches, err := in.Batches(ctx, options)
	if err != nil {
		return explainReadError(err, "")
	}
	before := j.search.Games()
	for rows, err := range query.Run(ctx, j.search, batches, to.Need(), to.NewRows) {
		if err != nil {
			return explainReadError(err, "")
		}
		if err := rows.Flush(); err != nil {
			return fatalError{err}
		}
	}
	if in.UnfinishedAppend() {
		warnOfUnfinishedAppend(j.con, name)
	}
	if skipped := in.skipped(); skipped != "" {
		j.con.warnf("%s: left out %s, for not being PGN", displayName(name), skipped)
	}
	if j.search.Games() == before {
		if in.Binary {
			return explainReadError(fmt.Errorf("not PGN, and %w", archive.ErrNotArchive), "")
		}
		j.con.warnf("%s: warning: it holds no games", displayName(name))
	}
	return nil
}

func (j *queryJob) open(ctx context.Context, name string) (in *gameInput, err error) {
	err = allowingForWindow(j.threads(), func() error {
		in, err = openGames(ctx, name)
		return err
	})
	if j.filter.Unique {
		liftMemoryLimit()
	}
	return in, err
}
