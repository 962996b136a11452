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
	"github.com/ccompress/ccompress/internal/enginestore"
	"github.com/ccompress/ccompress/rank"
)

const (
	autoCodec = "auto"
	bestDepth = 4 // what --best searches to
)

// A coding is the flags that say how archives are written and read, and the
// engines that all the files of a run share.
type coding struct {
	codec                 *string
	defaultDepth          int
	depth                 *int
	enginePath, modelPath *string
	noKeepEngine          bool
	threads               func() int
	blockSize, maxOutput  *int64

	con       *console
	options   archive.Options // enough for reading; forWriting settles the codec
	pool      *engine.Pool    // the engine that writes, once it is chosen
	settled   bool
	verifiers *archive.Engines // processes that the Writers have never used
}

func defineCoding(flags *pflag.FlagSet) *coding {
	c := &coding{defaultDepth: archive.DefaultDepth}
	codecs := []string{autoCodec, archive.Engine.String(), archive.Net.String(), archive.Fast.String()}
	c.codec = choiceFlag(flags, "codec", codecs, "use the codec `NAME`: auto (the default), engine, net or fast")
	switchFlag(flags, "fast", "", "the same as --codec fast", func() { *c.codec = archive.Fast.String() })
	switchFlag(flags, "best", "", fmt.Sprintf("the same as --codec engine --depth %d", bestDepth), func() {
		*c.codec, c.defaultDepth = archive.Engine.String(), bestDepth
	})
	c.depth = intFlag(flags, "depth", "", 0, 1, engine.MaxDepth,
		fmt.Sprintf("have the engine search `N` plies deep (default %d)", archive.DefaultDepth))
	c.enginePath = engineFlag(flags)
	flags.BoolVar(&c.noKeepEngine, "no-keep-engine", false, "keep no copy of the engine for decoding after an upgrade")
	c.modelPath = modelFlag(flags)
	c.threads = threadsFlag(flags)
	c.blockSize = sizeFlag(flags, "block-size", archive.MinBlockSize, archive.MaxBlockSize,
		fmt.Sprintf("code blocks of `SIZE` (default %dM); smaller ones compress less, but speed up --games", archive.DefaultBlockSize>>20))
	c.maxOutput = sizeFlag(flags, "max-output", 1, maxSize, "fail if an archive decodes to more than `SIZE`")
	return c
}

// start readies the options. No engine runs until a file needs it.
func (c *coding) start(con *console) error {
	model, err := loadModel(*c.modelPath)
	if err != nil {
		return err
	}
	tuneCollector(c.threads(), 0)
	c.con = con
	c.options = archive.Options{
		Model:     model,
		Threads:   c.threads(),
		BlockSize: int(*c.blockSize),
		MaxOutput: *c.maxOutput,
		Engines:   c.newEngines(*c.enginePath),
	}
	c.verifiers = c.newEngines("")
	return nil
}

func (c *coding) stop() {
	c.options.Engines.Close()
	c.verifiers.Close()
}

func (c *coding) newEngines(path string) *archive.Engines {
	return &archive.Engines{Path: path, Processes: c.threads(), Kept: keptEngine}
}

func keptEngine(name string, fingerprint uint64) string {
	store, err := enginestore.Default()
	if err != nil {
		return ""
	}
	return store.Find(name, fingerprint)
}

// forWriting returns the options for a Writer. The first call chooses the codec.
func (c *coding) forWriting(ctx context.Context) (archive.Options, error) {
	if !c.settled {
		if err := c.settleCodec(ctx); err != nil {
			return archive.Options{}, fatalError{err}
		}
		c.settled = true
	}
	return c.options, nil
}

func (c *coding) settleCodec(ctx context.Context) (err error) {
	if *c.codec == autoCodec {
		c.options.Codec, err = c.chooseCodec(ctx)
	} else {
		c.options.Codec, err = archive.ParseCodec(*c.codec)
	}
	if err != nil {
		return err
	}
	if c.options.Codec != archive.Engine {
		if *c.depth != 0 {
			c.con.notef("--depth has no effect on the %v codec", c.options.Codec)
		}
		return nil
	}
	c.options.Depth = c.searchDepth()
	if c.pool, err = c.options.Engines.Open(ctx); err != nil {
		return withHint(err, "--codec net needs no engine")
	}
	c.verifiers.Path = c.pool.Path()
	if !c.noKeepEngine {
		c.keepEngine(ctx)
	}
	return nil
}

func (c *coding) searchDepth() int { return cmp.Or(*c.depth, c.defaultDepth) }

// chooseCodec does what auto stands for, and says what it chose. An engine
// that the user named is never passed over.
func (c *coding) chooseCodec(ctx context.Context) (archive.Codec, error) {
	pool, err := c.options.Engines.Open(ctx)
	switch {
	case err == nil:
		c.con.notef("using the engine codec with %s; the archive needs that release to open (--codec net needs none)", pool.Identity().Name)
		return archive.Engine, nil
	case errors.Is(err, engine.ErrNotFound):
		c.con.notef("using the net codec, as Stockfish was not found; the archive opens without an engine")
	case *c.enginePath != "" || os.Getenv("CCOMPRESS_ENGINE") != "" || ctx.Err() != nil:
		return 0, err
	default:
		c.con.notef("using the net codec, as Stockfish cannot be used: %v", err)
	}
	return archive.Net, nil
}

// keepEngine only warns if it fails: the archive is sound without a copy.
func (c *coding) keepEngine(ctx context.Context) {
	var (
		kept  string
		isNew bool
		name  = c.pool.Identity().Name
	)
	store, err := enginestore.Default()
	if err == nil {
		kept, isNew, err = store.Keep(ctx, c.pool.Path(), c.pool.Identity())
	}
	switch {
	case ctx.Err() != nil:
	case err != nil:
		c.con.notef("warning: kept no copy of %s, so hold on to that release yourself: %v", name, err)
	case enginestore.IsScript(kept):
		c.con.notef("warning: kept a copy of %s, but it is a script: hold on to the program that it runs yourself (the copy is %s)", name, kept)
	case isNew:
		c.con.notef("kept a copy of %s, to open its archives after an upgrade: %s", name, kept)
	}
}

// forVerifying returns options that share no state with the Writer.
func (c *coding) forVerifying() archive.Options {
	return archive.Options{Model: c.options.Model, Threads: c.options.Threads, Engines: c.verifiers}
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
