package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/ccompress/ccompress/engine"
	"github.com/ccompress/ccompress/internal/archive"
	"github.com/ccompress/ccompress/internal/format"
)

const autoCodec = "auto"

// bestDepth is what --best searches to, unless the format or the model is older.
var bestDepth = archive.Options{}.BestDepth()

// settings are the flags that say how archives are written and read, and the
// engines that all the files of a run share.
type settings struct {
	codec                *string
	best                 bool
	depth, version       *int
	engines, models      *[]string // the last of each writes
	noKeepEngine         bool
	threads              func() int
	blockSize, maxOutput *int64

	removesInput bool // set by the job, before start

	con       *console
	options   archive.Options  // enough for reading
	pool      *engine.Pool     // the engine that writes, once a file has needed it
	verifiers *archive.Engines // processes that the Writers have never used
	said      map[string]bool  // the messages that are given once in a run
}

func defineSettings(flags *pflag.FlagSet) *settings {
	s := &settings{said: map[string]bool{}}
	codecs := []string{autoCodec, archive.Engine.String(), archive.Net.String(), archive.Fast.String(), archive.Turbo.String()}
	s.codec = choiceFlag(flags, "codec", codecs, "use the codec `NAME`: auto (the default), engine, net, fast or turbo")
	switchFlag(flags, "turbo", "", "the same as --codec turbo: larger, but the quickest to read and search", func() { *s.codec = archive.Turbo.String() })
	switchFlag(flags, "fast", "", "the same as --codec fast", func() { *s.codec = archive.Fast.String() })
	switchFlag(flags, "best", "", fmt.Sprintf("the same as --codec engine --depth %d", bestDepth), func() {
		*s.codec, s.best = archive.Engine.String(), true
	})
	s.depth = intFlag(flags, "depth", "", 0, 1, engine.MaxDepth,
		fmt.Sprintf("have the engine search `N` plies deep (default %d)", archive.DefaultDepth))
	s.engines = pathsFlag(flags, "engine", "run the UCI engine at `PATH` (default: $CCOMPRESS_ENGINE, else Stockfish); repeat it to read with several")
	flags.BoolVar(&s.noKeepEngine, "no-keep-engine", false, "keep no copy of the engine for decoding after an upgrade")
	s.models = pathsFlag(flags, "model", "use the weights in `FILE`, made by ccompress train; decoding needs them too; repeat it to read with several")
	s.version = intFlag(flags, "format-version", "", 0, 1, int(format.Newest),
		fmt.Sprintf("write format `N`, for older releases to read (default %d)", archive.DefaultVersion))
	s.threads = threadsFlag(flags)
	s.blockSize = sizeFlag(flags, "block-size", archive.MinBlockSize, archive.MaxBlockSize,
		fmt.Sprintf("code blocks of `SIZE` (default %dM); smaller ones compress less, but speed up --games", archive.DefaultBlockSize>>20))
	s.maxOutput = sizeFlag(flags, "max-output", 1, maxSize, "fail if an archive decodes to more than `SIZE`")
	return s
}

// start readies the options. No engine runs until a file needs it.
func (s *settings) start(con *console) error {
	tuneGC(s.threads(), 0)
	tuneScheduler()
	s.con = con
	s.options = archive.Options{
		Threads:   s.threads(),
		BlockSize: int(*s.blockSize),
		MaxOutput: *s.maxOutput,
		Engines:   newEngines(*s.engines, s.threads()),
	}
	s.verifiers = newEngines(nil, s.threads())
	if err := s.requested().Validate(); err != nil {
		return usagef("%v", err)
	}
	return addModels(&s.options, *s.models)
}

// files returns the models and engines that the run may read.
func (s *settings) files() []string { return append(engineFiles(*s.engines...), *s.models...) }

func (s *settings) stop() {
	s.options.Engines.Close()
	s.verifiers.Close()
}

// requested returns the options for a Writer, with zero for what the flags
// leave open. Naming an engine or a depth asks for the engine codec.
func (s *settings) requested() archive.Options {
	o := s.options
	o.Version, o.Depth = format.Version(*s.version), *s.depth
	if codec, err := archive.ParseCodec(*s.codec); err == nil {
		o.Codec = codec
	} else if len(*s.engines) > 0 || *s.depth != 0 {
		o.Codec = archive.Engine
	}
	return o
}

// searchDepth returns the engine's depth for an archive with these options.
func (s *settings) searchDepth(o archive.Options) int {
	if s.best {
		return cmp.Or(*s.depth, o.BestDepth())
	}
	return cmp.Or(o.Depth, archive.DefaultDepth)
}

// settleCodec does what auto stands for if o has no codec, and starts the engine
// if one is needed. It returns a reader to use in place of the named input's text.
func (s *settings) settleCodec(ctx context.Context, o *archive.Options, name string, text io.Reader) (_ io.Reader, err error) {
	choice := archive.Choice{Codec: o.Codec}
	if o.Codec == 0 && os.Getenv("CCOMPRESS_ENGINE") != "" {
		choice.Codec = archive.Engine
	} else if o.Codec == 0 {
		if choice, text, err = archive.Auto(ctx, text, o.Engines); err != nil {
			return nil, err
		}
	}
	o.Codec = choice.Codec
	if err := o.Validate(); err != nil { // the codec is an older archive's
		return nil, withHint(err, "name another with --codec")
	}
	if o.Codec == archive.Turbo && o.Model != nil && s.isFirstMention("model") {
		s.con.warnf("--model has no effect on the %v codec", o.Codec)
	}
	if o.Codec == archive.Engine {
		o.Depth = s.searchDepth(*o)
		return text, s.startEngine(ctx, name, choice.Reason)
	}
	if choice.Reason != "" {
		s.con.notef("%s: using the %v codec, as %s", displayName(name), o.Codec, choice.Reason)
	} else if *s.depth != 0 && s.isFirstMention("depth") {
		s.con.warnf("--depth has no effect on the %v codec", o.Codec)
	}
	return text, nil
}

// isFirstMention reports whether this is the first time that a topic comes up.
func (s *settings) isFirstMention(topic string) bool {
	said := s.said[topic]
	s.said[topic] = true
	return !said
}

// forVerifying returns options that share no state with the Writer.
func (s *settings) forVerifying() archive.Options {
	return archive.Options{Model: s.options.Model, Threads: s.options.Threads, Engines: s.verifiers}
}
