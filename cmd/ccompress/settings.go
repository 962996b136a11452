package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/files/enginestore"
	"github.com/ccompress/ccompress/rank"
)

const (
	autoCodec = "auto"
	bestDepth = 4 // what --best searches to
)

// settings are the flags that say how archives are written and read, and the
// engines that all the files of a run share.
type settings struct {
	codec                *string
	defaultDepth         int
	depth                *int
	engines, models      *[]string // the last of each writes
	noKeepEngine         bool
	threads              func() int
	blockSize, maxOutput *int64

	removesInput bool // set by the job, before start

	con       *console
	options   archive.Options // enough for reading; forWriting settles the codec
	pool      *engine.Pool    // the engine that writes, once it is chosen
	settled   bool
	verifiers *archive.Engines // processes that the Writers have never used
}

func defineSettings(flags *pflag.FlagSet) *settings {
	s := &settings{defaultDepth: archive.DefaultDepth}
	codecs := []string{autoCodec, archive.Engine.String(), archive.Net.String(), archive.Fast.String()}
	s.codec = choiceFlag(flags, "codec", codecs, "use the codec `NAME`: auto (the default), engine, net or fast")
	switchFlag(flags, "fast", "", "the same as --codec fast", func() { *s.codec = archive.Fast.String() })
	switchFlag(flags, "best", "", fmt.Sprintf("the same as --codec engine --depth %d", bestDepth), func() {
		*s.codec, s.defaultDepth = archive.Engine.String(), bestDepth
	})
	s.depth = intFlag(flags, "depth", "", 0, 1, engine.MaxDepth,
		fmt.Sprintf("have the engine search `N` plies deep (default %d)", archive.DefaultDepth))
	s.engines = pathsFlag(flags, "engine", "run the UCI engine at `PATH` (default: $CCOMPRESS_ENGINE, else Stockfish); repeat it to read with several")
	flags.BoolVar(&s.noKeepEngine, "no-keep-engine", false, "keep no copy of the engine for decoding after an upgrade")
	s.models = pathsFlag(flags, "model", "use the weights in `FILE`, made by ccompress train; decoding needs them too; repeat it to read with several")
	s.threads = threadsFlag(flags)
	s.blockSize = sizeFlag(flags, "block-size", archive.MinBlockSize, archive.MaxBlockSize,
		fmt.Sprintf("code blocks of `SIZE` (default %dM); smaller ones compress less, but speed up --games", archive.DefaultBlockSize>>20))
	s.maxOutput = sizeFlag(flags, "max-output", 1, maxSize, "fail if an archive decodes to more than `SIZE`")
	return s
}

// start readies the options. No engine runs until a file needs it.
func (s *settings) start(con *console) error {
	tuneCollector(s.threads(), 0)
	tuneScheduler()
	s.con = con
	s.options = archive.Options{
		Threads:   s.threads(),
		BlockSize: int(*s.blockSize),
		MaxOutput: *s.maxOutput,
		Engines:   s.newEngines(*s.engines...),
	}
	s.verifiers = s.newEngines()
	return addModels(&s.options, *s.models)
}

// files returns the models and engines that the run may read.
func (s *settings) files() []string { return append(engineFiles(*s.engines...), *s.models...) }

func (s *settings) stop() {
	s.options.Engines.Close()
	s.verifiers.Close()
}

func (s *settings) newEngines(paths ...string) *archive.Engines {
	engines := archive.NewEngines(paths, s.threads())
	engines.Kept = keptEngine
	return engines
}

func keptEngine(name string, fingerprint uint64) string {
	store, err := enginestore.Default()
	if err != nil {
		return ""
	}
	return store.Find(name, fingerprint)
}

// forWriting returns the options for a Writer. The first call chooses the codec.
func (s *settings) forWriting(ctx context.Context) (archive.Options, error) {
	if !s.settled {
		if err := s.settleCodec(ctx); err != nil {
			return archive.Options{}, fatalError{err}
		}
		s.settled = true
	}
	return s.options, nil
}

func (s *settings) settleCodec(ctx context.Context) (err error) {
	if *s.codec == autoCodec {
		s.options.Codec, err = s.chooseCodec(ctx)
	} else {
		s.options.Codec, err = archive.ParseCodec(*s.codec)
	}
	if err != nil {
		return err
	}
	if s.options.Codec != archive.Engine {
		if *s.depth != 0 {
			s.con.notef("--depth has no effect on the %v codec", s.options.Codec)
		}
		return nil
	}
	s.options.Depth = s.searchDepth()
	if s.pool, err = s.options.Engines.Open(ctx); err != nil {
		return withHint(err, "--codec net needs no engine")
	}
	s.verifiers.Path = s.pool.Path()
	if !s.noKeepEngine {
		s.keepEngine(ctx)
	}
	return nil
}

func (s *settings) searchDepth() int { return cmp.Or(*s.depth, s.defaultDepth) }

// chooseCodec does what auto stands for, and says what it chose. An engine
// that the user named is never passed over.
func (s *settings) chooseCodec(ctx context.Context) (archive.Codec, error) {
	pool, err := s.options.Engines.Open(ctx)
	switch {
	case err == nil:
		s.con.notef("using the engine codec with %s; the archive needs that release to open (--codec net needs none)", pool.Identity().Name)
		return archive.Engine, nil
	case errors.Is(err, engine.ErrNotFound):
		s.con.notef("using the net codec, as Stockfish was not found; the archive opens without an engine")
	case len(*s.engines) > 0 || os.Getenv("CCOMPRESS_ENGINE") != "" || ctx.Err() != nil:
		return 0, err
	default:
		s.con.notef("using the net codec, as Stockfish cannot be used: %v", err)
	}
	return archive.Net, nil
}

// keepEngine only warns if it fails: the archive is sound without a copy.
func (s *settings) keepEngine(ctx context.Context) {
	var (
		kept  string
		isNew bool
		name  = s.pool.Identity().Name
	)
	store, err := enginestore.Default()
	if err == nil {
		kept, isNew, err = store.Keep(ctx, s.pool.Path(), s.pool.Identity())
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		s.warnOfEngine(fmt.Sprintf("kept no copy of %s, so hold on to that release yourself: %v", name, err))
	case enginestore.IsScript(kept):
		s.warnOfEngine(fmt.Sprintf("kept a copy of %s, but it is a script: hold on to the program that it runs yourself (the copy is %s)", name, kept))
	case isNew:
		s.con.notef("kept a copy of %s, to open its archives after an upgrade: %s", name, kept)
	}
}

// warnOfEngine speaks even under -q if the archive is to be the only copy of the games.
func (s *settings) warnOfEngine(warning string) {
	if s.removesInput || !s.con.quiet {
		s.con.println("ccompress: warning: " + warning)
	}
}

// forVerifying returns options that share no state with the Writer.
func (s *settings) forVerifying() archive.Options {
	return archive.Options{Model: s.options.Model, Threads: s.options.Threads, Engines: s.verifiers}
}

func addModels(options *archive.Options, paths []string) error {
	for _, path := range paths {
		model, err := loadModel(path)
		if err != nil {
			return err
		}
		options.AddModel(model)
	}
	return nil
}

// loadModel reads the weights that --model names. For "" it returns nil, which
// stands for the embedded ones.
func loadModel(path string) (*rank.Model, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, inFile(path, err)
	}
	defer file.Close()
	model, err := rank.ReadModel(file)
	if err != nil {
		return nil, inFile(path, err)
	}
	return model, nil
}
